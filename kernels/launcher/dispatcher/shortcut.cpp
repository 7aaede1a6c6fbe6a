#include "launcher/dispatcher/shortcut.h"

#include <algorithm>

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

Shortcut::Outcome Shortcut::find(const Signature* signature) {
  if (!signature) return {};
  const std::lock_guard lock(mutex_);
  for (const Known& known : known_) {
    if (known.signature == signature->words) return known.outcome;
  }
  return {};
}

void Shortcut::remember(const py::tuple& arguments, Outcome outcome) {
  const Signature* signature = signature_of(arguments);
  if (!signature || has_shared_storage(*signature)) return;
  const std::lock_guard lock(mutex_);
  const auto same = std::find_if(known_.begin(), known_.end(), [&](const Known& known) {
    return known.signature == signature->words;
  });
  Known& place = same != known_.end() ? *same : known_[remembered_++ % known_.size()];
  place = {signature->words, outcome};
}

py::object Shortcut::watch(const py::tuple& arguments) {
  const py::tuple seen = py::module_::import("torch_ascend_ops._launch.witness")
                             .attr("sole_launch")(function_, arguments);
  kernels_.add(seen[1]);
  remember(arguments, {State::kWatched, seen[1].cast<AclnnKernel*>()});
  return seen[0];
}

py::object Shortcut::call(const py::tuple& arguments, PyObject* keywords) {
  const bool is_positional = !arguments.empty() && (!keywords || PyDict_GET_SIZE(keywords) == 0);
  // An operator that is not in place never has anything remembered.
  const Outcome known = is_positional && remembered_ ? find(signature_of(arguments)) : Outcome{};
  if (known.kernel) {
    known.kernel->launch(arguments);
    return arguments[0];
  }
  if (known.state == State::kNoted) return watch(arguments);
  const auto result =
      py::reinterpret_steal<py::object>(PyObject_Call(function_.ptr(), arguments.ptr(), keywords));
  if (!result) throw py::error_already_set();
  if (is_positional && known.state == State::kUnknown && result.is(arguments[0])) {
    remember(arguments, {State::kNoted});
  }
  return result;
}

bool Shortcut::try_to_launch(const BoxedValue* arguments, size_t count) {
  // Until something is remembered, the launcher's imports may not have been found.
  if (!remembered_ || LaunchScope::is_observed()) return false;
  Signature& signature = Signature::scratch();
  if (!signature.read(arguments, count, Signature::Placement::kIgnored)) return false;
  AclnnKernel* kernel = find(&signature).kernel;
  if (!kernel || !kernel->takes_boxed_values()) return false;
  kernel->launch(arguments);
  return true;
}

}  // namespace ascend::launcher
