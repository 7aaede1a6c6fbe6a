// aclop, CANN's older interface: one call that names an operator and passes contiguous tensors.
#pragma once

#include "host/aclnn/embedder.h"

namespace ascend::host {

struct AclopCall {
  std::vector<aclTensor> inputs;
  std::vector<aclTensor> outputs;
  const Attributes& attributes;

  template <class T>
  T attribute(std::string_view name, T otherwise) const {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return otherwise;
    const T* value = std::get_if<T>(&found->second.value);
    if (!value) fail(ACL_ERROR_INVALID_PARAM, "attribute ", name, " has the wrong type");
    return *value;
  }
};

// Define one at namespace scope to give an aclop operator a C++ kernel.
struct AclopKernel {
  AclopKernel(const char* name, size_t inputs, size_t outputs, void (*run)(const AclopCall&));

  size_t inputs;
  size_t outputs;
  void (*run)(const AclopCall&);
};

}  // namespace ascend::host
