// Lets the dispatcher reach a Shortcut without entering Python.
//
// Turning a call's arguments into Python objects and back takes as long as the rest of a small
// launch. torch's stable C interface cannot pass a Scalar, so the entry is registered through two
// functions that libtorch exports.
#pragma once

#include "launcher/dispatcher/shortcut.h"

namespace ascend::launcher {

// Registers an entry for the in-place operator "namespace::name.overload", which has `count`
// arguments. A call that is no repeat goes on to `ours`, or to `original` while the overrides are
// suspended. Those two are results of torch.library.get_kernel. Past a few operators it does
// nothing, which costs only time.
void add_native_entry(const std::string& name, size_t count, py::object shortcut, py::handle ours,
                      py::handle original);

}  // namespace ascend::launcher
