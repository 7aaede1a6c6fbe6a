#include "launcher/shortcut.h"

#include <algorithm>

#include "launcher/signature.h"

namespace ascend::launcher {
namespace {

constexpr auto kPlacement = Signature::Placement::kIgnored;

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

const Shortcut::Known* Shortcut::find(const py::tuple& arguments) {
  Signature& signature = Signature::scratch();
  if (remembered_ == 0 || !signature.read(arguments, kPlacement)) return nullptr;
  for (const Known& known : known_) {
    if (known.signature == signature.words) return &known;
  }
  return nullptr;
}

py::object Shortcut::call(const py::tuple& arguments, PyObject* keywords) {
  const bool is_positional = !keywords || PyDict_GET_SIZE(keywords) == 0;
  if (const Known* known = is_positional ? find(arguments) : nullptr) {
    // The launch lets other threads run, which may replace the entry.
    const py::object owner = known->owner;
    known->kernel->launch(arguments);
    return arguments[0];
  }
  Probe probe(arguments);
  const auto result =
      py::reinterpret_steal<py::object>(PyObject_Call(function_.ptr(), arguments.ptr(), keywords));
  if (!result) throw py::error_already_set();
  Signature& signature = Signature::scratch();
  if (is_positional && probe.kernel && result.is(arguments[0]) &&
      signature.read(arguments, kPlacement)) {
    known_[remembered_++ % known_.size()] = {signature.words, probe.kernel,
                                             probe.kernel.cast<AclnnKernel*>()};
  }
  return result;
}

}  // namespace ascend::launcher
