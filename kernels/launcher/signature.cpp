#include "launcher/signature.h"

#include <algorithm>

#include "common/half.h"
#include "launcher/settings.h"

namespace ascend::launcher {
namespace {

// Negative, since a tensor's words begin with its rank.
enum Kind : int64_t { kNone = -7, kDtype, kText, kList, kBool, kInteger, kFloat };

}  // namespace

void Signature::add_tensor(const TensorView& view, Placement placement) {
  const int64_t first_alias =
      std::find(storages.begin(), storages.end(), view.storage) - storages.begin();
  storages.push_back(view.storage);
  words.insert(words.end(), {view.rank, view.dtype, view.device, first_alias});
  words.insert(words.end(), view.shape, view.shape + view.rank);
  words.insert(words.end(), view.strides, view.strides + view.rank);
  if (placement == Placement::kIncluded)
    words.insert(words.end(), {view.offset, view.storage_bytes});
}

bool Signature::add(PyObject* argument, Placement placement) {
  if (PyFloat_CheckExact(argument)) {
    words.insert(words.end(), {kFloat, bit_cast<int64_t>(PyFloat_AS_DOUBLE(argument))});
  } else if (PyLong_Check(argument)) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(argument, &overflow);
    if (overflow) return false;
    words.insert(words.end(), {PyBool_Check(argument) ? kBool : kInteger, value});
  } else if (is_plain_npu_tensor(argument)) {
    add_tensor(TensorView(argument), placement);
  } else if (argument == Py_None) {
    words.push_back(kNone);
  } else if (PyList_Check(argument) || PyTuple_Check(argument)) {
    PyObject** elements = PySequence_Fast_ITEMS(argument);
    const int64_t count = PySequence_Fast_GET_SIZE(argument);
    words.insert(words.end(), {kList, count});
    return std::all_of(elements, elements + count,
                       [&](PyObject* element) { return add(element, placement); });
  } else if (PyUnicode_Check(argument)) {
    const auto text = py::handle(argument).cast<std::string_view>();
    words.insert(words.end(), {kText, static_cast<int64_t>(text.size())});
    words.insert(words.end(), text.begin(), text.end());
  } else if (py::type::handle_of(argument).is(imports().dtype_type)) {
    words.insert(words.end(), {kDtype, to_acl_dtype(argument)});
  } else {
    return false;
  }
  return true;
}

bool Signature::add(const BoxedValue& argument, Placement placement) {
  if (argument.tag == BoxedValue::kTensor && can_view(argument.handle())) {
    add_tensor(TensorView(argument.handle()), placement);
  } else if (argument.tag == BoxedValue::kReal) {
    words.insert(words.end(), {kFloat, bit_cast<int64_t>(argument.real)});
  } else if (argument.tag == BoxedValue::kInteger) {
    words.insert(words.end(), {kInteger, argument.integer});
  } else {
    return false;
  }
  return true;
}

bool Signature::start() {
  if (imports().capture_status() != 0) return false;
  const int64_t level = deterministic_level();
  words.assign(1, level);
  storages.clear();
  return true;
}

bool Signature::read(const BoxedValue* arguments, size_t count, Placement placement) {
  return start() && std::all_of(arguments, arguments + count,
                                [&](const BoxedValue& each) { return add(each, placement); });
}

bool Signature::read(PyObject* const* arguments, size_t count, Placement placement) {
  if (!start()) return false;
  try {
    return std::all_of(arguments, arguments + count,
                       [&](PyObject* argument) { return add(argument, placement); });
  } catch (const py::type_error&) {
    // A dtype that CANN lacks, which an operator may yet compose its way round.
    return false;
  }
}

Signature& Signature::scratch() {
  static thread_local Signature signature;
  return signature;
}

}  // namespace ascend::launcher
