#include "host/bridge/waiting.h"

#include <pybind11/pybind11.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <optional>

#include "host/runtime/error.h"

namespace py = pybind11;

namespace ascend::bridge {
namespace {

int raise_again(void* kept) {
  const std::unique_ptr<py::error_already_set> error(static_cast<py::error_already_set*>(kept));
  error->restore();
  return -1;
}

void run_signal_handlers() {
  const py::gil_scoped_acquire gil;
  const py::error_scope callers_exception;
  if (PyErr_CheckSignals() == 0) return;
  // The status loses the exception, so Python is asked to raise it once the call has unwound.
  Py_AddPendingCall(raise_again, new py::error_already_set);
  host::fail(ACL_ERROR_INTERNAL_ERROR, "a signal interrupted the wait");
}

}  // namespace

void wait_without_gil(const std::function<bool()>& attempt) {
  const bool has_python = Py_IsInitialized();
  const bool handles_signals = has_python && syscall(SYS_gettid) == getpid();
  std::optional<py::gil_scoped_release> released;
  if (has_python && PyGILState_Check()) released.emplace();
  while (!attempt()) {
    if (handles_signals) run_signal_handlers();
  }
}

}  // namespace ascend::bridge
