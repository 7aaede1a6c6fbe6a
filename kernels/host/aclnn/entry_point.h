// All that a generated entry point needs. It includes little, since there are hundreds to compile.
#pragma once

#include <initializer_list>

#include "ascend_host/aclnn.h"
#include "common/c_types.h"

namespace ascend::host {

// One argument of a C call. torch_ascend_ops/host/dispatch/user_kernels.py mirrors this layout.
struct CArgument {
  CType type;
  // The kernel writes through it.
  bool is_output = false;
  union {
    const void* pointer;
    int64_t integer;
    double real;
  };

  CArgument(aclTensor* value) : type(CType::kTensor), is_output(true), pointer(value) {}
  CArgument(aclTensorList* value) : type(CType::kTensorList), is_output(true), pointer(value) {}
  CArgument(const aclTensor* value) : type(CType::kTensor), pointer(value) {}
  CArgument(const aclTensorList* value) : type(CType::kTensorList), pointer(value) {}
  CArgument(const aclScalar* value) : type(CType::kScalar), pointer(value) {}
  CArgument(const aclScalarList* value) : type(CType::kScalarList), pointer(value) {}
  CArgument(const aclIntArray* value) : type(CType::kIntArray), pointer(value) {}
  CArgument(const aclFloatArray* value) : type(CType::kFloatArray), pointer(value) {}
  CArgument(const aclBoolArray* value) : type(CType::kBoolArray), pointer(value) {}
  CArgument(const char* value) : type(CType::kString), pointer(value) {}
  CArgument(aclDataType value) : type(CType::kDataType), integer(value) {}
  CArgument(bool value) : type(CType::kBool), integer(value) {}
  CArgument(int32_t value) : type(CType::kInt32), integer(value) {}
  CArgument(uint32_t value) : type(CType::kUint32), integer(value) {}
  CArgument(int64_t value) : type(CType::kInt64), integer(value) {}
  CArgument(uint64_t value) : type(CType::kUint64), integer(value) {}
  CArgument(double value) : type(CType::kDouble), real(value) {}
};

// Phase 1 of an operator whose kernel the embedder supplies. `name` lives as long as the process.
aclnnStatus delegate(const char* name, std::initializer_list<CArgument> arguments,
                     uint64_t* workspace_size, aclOpExecutor** executor);

// Phase 2 of any operator.
aclnnStatus execute(const char* name, void* workspace, uint64_t workspace_size,
                    aclOpExecutor* executor, aclrtStream stream);

}  // namespace ascend::host

#define ACLNN_PHASE_TWO(name)                                                          \
  extern "C" aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, \
                              aclrtStream stream) {                                    \
    return ascend::host::execute(#name, workspace, size, executor, stream);            \
  }
