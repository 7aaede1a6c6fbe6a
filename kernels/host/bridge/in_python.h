// The one way in which the host runtime enters Python.
#pragma once

#include <pybind11/pybind11.h>

#include "host/bridge/interrupts.h"
#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"

namespace ascend::bridge {

namespace py = pybind11;

// Runs `body` under the GIL, and turns a Python exception into a status: its own, if it has one.
template <class Body>
void in_python(int status, const Body& body) {
  host::check_not_forked();
  py::gil_scoped_acquire gil;
  const InterruptsDeferred deferred;
  try {
    body();
  } catch (py::error_already_set& error) {
    if (error.matches(PyExc_KeyboardInterrupt) && is_main_thread()) raise_in_place_of_status(error);
    const py::handle exception = error.value();
    host::fail(py::getattr(exception, "acl_status", py::int_(status)).cast<int>(),
               py::str(exception).cast<std::string>());
  }
}

}  // namespace ascend::bridge
