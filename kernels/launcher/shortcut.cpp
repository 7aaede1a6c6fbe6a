#include "launcher/shortcut.h"

#include <algorithm>

#include "common/half.h"

namespace ascend::launcher {
namespace {

// Watches the launches of one call of the Python function.
struct Probe {
  explicit Probe(const py::tuple& arguments)
      : arguments(arguments), outer(std::exchange(innermost, this)) {}
  Probe(const Probe&) = delete;
  ~Probe() { innermost = outer; }

  static inline thread_local Probe* innermost = nullptr;

  const py::tuple& arguments;
  Probe* const outer;
  // The kernel that was given those very arguments.
  py::object kernel;
};

}  // namespace

void Shortcut::note_launch(py::handle kernel, const py::tuple& arguments) {
  Probe* probe = Probe::innermost;
  const auto same = [](py::handle a, py::handle b) { return a.is(b); };
  if (probe && std::equal(arguments.begin(), arguments.end(), probe->arguments.begin(),
                          probe->arguments.end(), same)) {
    probe->kernel = py::reinterpret_borrow<py::object>(kernel);
  }
}

bool Shortcut::sign(const py::tuple& arguments, Signature& signature) {
  enum Kind : int64_t { kFloat = -1, kInteger = -2, kBool = -3 };
  signature.clear();
  const void* written = nullptr;
  for (const py::handle argument : arguments) {
    PyObject* object = argument.ptr();
    if (PyFloat_CheckExact(object)) {
      signature.insert(signature.end(), {kFloat, bit_cast<int64_t>(PyFloat_AS_DOUBLE(object))});
    } else if (PyLong_Check(object)) {
      int overflow = 0;
      const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
      if (overflow) return false;
      signature.insert(signature.end(), {PyBool_Check(object) ? kBool : kInteger, value});
    } else if (is_plain_npu_tensor(argument)) {
      const TensorView view(argument);
      signature.insert(signature.end(),
                       {view.rank, view.dtype, view.device, view.storage == written});
      signature.insert(signature.end(), view.shape, view.shape + view.rank);
      signature.insert(signature.end(), view.strides, view.strides + view.rank);
      if (!written) written = view.storage;
    } else {
      return false;
    }
  }
  return true;
}

AclnnKernel* Shortcut::find(const py::tuple& arguments) {
  if (remembered_ == 0 || imports().capture_status() != 0 || !sign(arguments, scratch_))
    return nullptr;
  for (const Known& known : known_) {
    if (known.signature == scratch_) return known.kernel;
  }
  return nullptr;
}

py::object Shortcut::call(const py::tuple& arguments, PyObject* keywords) {
  const bool is_positional = !keywords || PyDict_GET_SIZE(keywords) == 0;
  if (AclnnKernel* kernel = is_positional ? find(arguments) : nullptr) {
    kernel->launch(arguments);
    return arguments[0];
  }
  Probe probe(arguments);
  const auto result =
      py::reinterpret_steal<py::object>(PyObject_Call(function_.ptr(), arguments.ptr(), keywords));
  if (!result) throw py::error_already_set();
  if (is_positional && probe.kernel && result.is(arguments[0]) && sign(arguments, scratch_)) {
    known_[remembered_++ % known_.size()] = {scratch_, probe.kernel,
                                             probe.kernel.cast<AclnnKernel*>()};
  }
  return result;
}

}  // namespace ascend::launcher
