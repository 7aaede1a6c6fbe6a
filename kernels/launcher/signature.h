// The level of determinism, and everything about a call's arguments but the tensors' contents and
// addresses. Two calls with one signature pass the same checks and need the same plan.
#pragma once

#include <vector>

#include "launcher/dispatcher/boxed.h"
#include "launcher/tensor_view.h"

namespace ascend::launcher {

struct Signature {
  // Whether a tensor's offset and the size of its storage count.
  enum class Placement { kIgnored, kIncluded };

  // This thread's, to spare allocations. Use it before any Python runs, which may read another.
  static Signature& scratch();

  // False if there is none: during graph capture, or for an argument such as a tensor that is on
  // the CPU or in a private format.
  bool read(PyObject* const* arguments, size_t count, Placement placement);
  bool read(const py::tuple& arguments, Placement placement) {
    return read(PySequence_Fast_ITEMS(arguments.ptr()), arguments.size(), placement);
  }
  // The same words, without the GIL, if all are tensors and plain numbers.
  bool read(const BoxedValue* arguments, size_t count, Placement placement);

  std::vector<int64_t> words;
  // Where each tensor's storage begins, in order, those in lists included.
  std::vector<void*> storages;

 private:
  bool start();
  bool add(PyObject* argument, Placement placement);
  bool add(const BoxedValue& argument, Placement placement);
  void add_tensor(const TensorView& view, Placement placement);
};

}  // namespace ascend::launcher
