#include "host/bridge/waiting.h"

#include <pybind11/pybind11.h>

#include <optional>

#include "host/bridge/interrupts.h"
#include "host/runtime/error.h"

namespace py = pybind11;

namespace ascend::bridge {
namespace {

void run_signal_handlers() {
  const py::gil_scoped_acquire gil;
  const py::error_scope callers_exception;
  if (PyErr_CheckSignals() == 0) return;
  raise_in_place_of_status(py::error_already_set());
  host::fail(ACL_ERROR_INTERNAL_ERROR, "a signal interrupted the wait");
}

}  // namespace

void wait_without_gil(const std::function<bool()>& attempt) {
  const bool has_python = Py_IsInitialized();
  const bool handles_signals = has_python && is_main_thread();
  std::optional<py::gil_scoped_release> released;
  if (has_python && PyGILState_Check()) released.emplace();
  while (!attempt()) {
    if (handles_signals) run_signal_handlers();
  }
}

}  // namespace ascend::bridge
