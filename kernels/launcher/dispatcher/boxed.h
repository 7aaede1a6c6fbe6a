// The layouts in which torch's dispatcher calls a kernel of any signature. They are the same in
// every version of torch that we support.
#pragma once

#include <cstdint>

#include "launcher/imports.h"

namespace ascend::launcher {

// c10::IValue.
struct BoxedValue {
  enum Tag : uint32_t { kTensor = 1, kReal = 3, kInteger = 5 };

  union {
    void* tensor;
    double real;
    int64_t integer;
  };
  Tag tag;

  TensorHandle handle() const { return &tensor; }
};

// std::vector<c10::IValue>. A kernel replaces its arguments, which are at the end, by its results.
struct BoxedStack {
  BoxedValue *begin, *end, *end_of_storage;
};

// c10::BoxedKernel, with which a c10::KernelFunction and a c10::SafeKernelFunction begin.
struct BoxedKernel {
  using Function = void(void* functor, const void* op, uint64_t keys, BoxedStack*);

  void* functor;
  Function* function;

  void operator()(const void* op, uint64_t keys, BoxedStack* stack) const {
    function(functor, op, keys, stack);
  }
};

}  // namespace ascend::launcher
