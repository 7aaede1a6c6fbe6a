// Lets torch_ascend_ops/host/observers/races.py and dry.py attach to the runtime.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend::bridge {

void define_observers(pybind11::module_& module);

}  // namespace ascend::bridge
