// aclop, CANN's older interface: one call that names an operator and passes contiguous tensors.
#pragma once

#include "host/aclnn/call.h"

namespace ascend::host {

// Define one at namespace scope to give an aclop operator a C++ kernel.
struct AclopKernel {
  AclopKernel(const char* name, size_t inputs, size_t outputs, Work (*prepare)(const Call&));
};

// The inputs are counted first. Fails on an absent one.
const aclTensor& aclop_tensor(const Call& call, size_t index);

}  // namespace ascend::host
