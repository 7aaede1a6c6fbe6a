#include "launcher/dispatcher/override.h"

#include <dlfcn.h>

namespace ascend::launcher {
namespace {

void call_without_gil(void* functor, const void* op, uint64_t keys, BoxedStack* stack) {
  const py::gil_scoped_release release;
  (*static_cast<const BoxedKernel*>(functor))(op, keys, stack);
}

}  // namespace

py::object Override::call(PyObject* arguments, PyObject* keywords) const {
  PyObject* result = PyObject_Call((are_suspended ? original : ours).ptr(), arguments, keywords);
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

BoxedKernel& kernel_in(py::handle safe_kernel) {
  if (!py::isinstance(safe_kernel, py::module_::import("torch._C").attr("_SafeKernelFunction")))
    throw py::type_error("expected a result of torch.library.get_kernel");
  // The object has its own copy of the kernel, so the dispatcher's stays as it is.
  auto& kernel = *static_cast<BoxedKernel*>(
      reinterpret_cast<py::detail::instance*>(safe_kernel.ptr())->simple_value_holder[0]);
  Dl_info library;
  if (dladdr(reinterpret_cast<void*>(kernel.function), &library) == 0)
    throw std::runtime_error("this version of torch lays out its kernels in an unknown way");
  safe_kernel.inc_ref();
  return kernel;
}

void release_gil_in(py::handle safe_kernel) {
  // Its destructor, which would take our functor for one of torch's, never runs.
  BoxedKernel& kernel = kernel_in(safe_kernel);
  kernel = {new BoxedKernel(kernel), call_without_gil};
}

}  // namespace ascend::launcher
