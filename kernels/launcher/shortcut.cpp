#include "launcher/shortcut.h"

#include <algorithm>

#include "launcher/signature.h"

namespace ascend::launcher {
namespace {

// NULL if the call has no signature. It lasts until Python next runs.
const Signature* signature_of(const py::tuple& arguments) {
  Signature& signature = Signature::scratch();
  // Offsets are left out, so that a loop over the rows of a tensor has one signature.
  return signature.read(arguments, Signature::Placement::kIgnored) ? &signature : nullptr;
}

// Whether such tensors overlap depends on their offsets, so their checks must run every time.
bool has_shared_storage(const Signature& signature) {
  const auto& all = signature.storages;
  return std::any_of(all.begin(), all.end(),
                     [&](void* one) { return std::count(all.begin(), all.end(), one) > 1; });
}

}  // namespace

Shortcut::Known* Shortcut::find(const py::tuple& arguments) {
  const Signature* signature = remembered_ > 0 ? signature_of(arguments) : nullptr;
  if (!signature) return nullptr;
  for (Known& known : known_) {
    if (known.signature == signature->words) return &known;
  }
  return nullptr;
}

void Shortcut::remember(const py::tuple& arguments) {
  const Signature* signature = signature_of(arguments);
  if (!signature || has_shared_storage(*signature)) return;
  known_[remembered_++ % known_.size()] = Known{signature->words};
}

py::object Shortcut::watch(const py::tuple& arguments) {
  const py::tuple outcome = py::module_::import("torch_ascend_ops._launch.witness")
                                .attr("sole_launch")(function_, arguments);
  // Found anew, since other threads have run meanwhile.
  if (Known* known = find(arguments); known && !known->owner) {
    known->owner = outcome[1];
    known->kernel = known->owner.is_none() ? nullptr : known->owner.cast<AclnnKernel*>();
  }
  return outcome[0];
}

py::object Shortcut::call(const py::tuple& arguments, PyObject* keywords) {
  const bool is_positional = !arguments.empty() && (!keywords || PyDict_GET_SIZE(keywords) == 0);
  const Known* known = is_positional ? find(arguments) : nullptr;
  if (known && known->kernel) {
    // The launch lets other threads run, which may replace the entry.
    const py::object owner = known->owner;
    known->kernel->launch(arguments);
    return arguments[0];
  }
  if (known && !known->owner) return watch(arguments);
  const auto result =
      py::reinterpret_steal<py::object>(PyObject_Call(function_.ptr(), arguments.ptr(), keywords));
  if (!result) throw py::error_already_set();
  if (is_positional && !known && result.is(arguments[0])) remember(arguments);
  return result;
}

}  // namespace ascend::launcher
