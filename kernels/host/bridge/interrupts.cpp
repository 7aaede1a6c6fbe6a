#include "host/bridge/interrupts.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <utility>

namespace ascend::bridge {
namespace {

std::atomic<bool> deferring{false};
std::atomic<bool> pending{false};

// PyErr_SetInterrupt does what Python's own C handler does, and is as safe to call from a signal.
void deliver() {
  if (pending.exchange(false)) PyErr_SetInterrupt();
}

void on_interrupt(int) {
  const bool is_second = pending.exchange(true);
  if (is_second || !deferring) deliver();
}

const void* library_of(void* function) {
  Dl_info info;
  return dladdr(function, &info) ? info.dli_fbase : nullptr;
}

// signal.signal, which Jupyter calls for every cell, puts Python's handler back. Looking costs a
// system call, so it is not done for every kernel.
void stand_in_for_pythons_handler() {
  static std::chrono::steady_clock::time_point next_look;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_look) return;
  next_look = now + std::chrono::milliseconds(1);
  struct sigaction action;
  if (sigaction(SIGINT, nullptr, &action) != 0 || action.sa_handler == on_interrupt) return;
  static const void* python = library_of(reinterpret_cast<void*>(PyErr_SetInterrupt));
  if (library_of(reinterpret_cast<void*>(action.sa_handler)) != python) return;
  action.sa_handler = on_interrupt;
  sigaction(SIGINT, &action, nullptr);
}

struct Interruption {
  pybind11::error_already_set error;
  Py_tracefunc earlier_function;
  pybind11::object earlier_argument;
  // Of the Python calls that the interrupted one makes while it unwinds.
  int depth = 0;
};

// Only the main thread uses it.
Interruption* interruption = nullptr;

int raise_in_caller(PyObject*, PyFrameObject*, int event, PyObject*) {
  if (event == PyTrace_CALL) ++interruption->depth;
  if (interruption->depth > 0) {
    if (event == PyTrace_RETURN) --interruption->depth;
    return 0;
  }
  const std::unique_ptr<Interruption> kept(std::exchange(interruption, nullptr));
  PyEval_SetTrace(kept->earlier_function, kept->earlier_argument.ptr());
  kept->error.restore();
  return -1;
}

}  // namespace

bool is_main_thread() {
  thread_local const bool answer = syscall(SYS_gettid) == getpid();
  return answer;
}

void raise_in_place_of_status(const pybind11::error_already_set& error) {
  if (interruption) return;
  const PyThreadState& thread = *PyThreadState_Get();
  interruption = new Interruption{
      error, thread.c_tracefunc, pybind11::reinterpret_borrow<pybind11::object>(thread.c_traceobj)};
  PyEval_SetTrace(raise_in_caller, nullptr);
}

InterruptsDeferred::InterruptsDeferred() {
  active_ = is_main_thread() && !deferring;
  if (!active_) return;
  stand_in_for_pythons_handler();
  deferring = true;
  // One that arrived in torch_npu's C++ would otherwise be raised by the kernel's first line.
  if (PyOS_InterruptOccurred()) pending = true;
}

InterruptsDeferred::~InterruptsDeferred() {
  if (!active_) return;
  deferring = false;
  deliver();
}

}  // namespace ascend::bridge
