// Lends HCCL the communicators of torch_ascend_ops.host.collectives.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend::bridge {

// `entries` has a function for each of host::hccl::Transport's.
void lend_transport(pybind11::object entries);

}  // namespace ascend::bridge
