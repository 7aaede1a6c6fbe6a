// Both phases of a kernel whose prototype is known only at run time. CANN has no such functions;
// torch_ascend_ops/host/_user_kernels.py makes users' Python kernels out of them.
#include "host/aclnn/executor.h"

namespace ascend::host {

struct UserArgument {
  // As in tools/codegen/prototype.py.
  const char* type;
  uint64_t word;
  double real;
};

namespace {

Argument typed(const UserArgument& argument) {
  const std::string_view type = argument.type;
  const void* pointer = reinterpret_cast<const void*>(argument.word);
  if (type == "Tensor") return static_cast<const aclTensor*>(pointer);
  if (type == "TensorList") return static_cast<const aclTensorList*>(pointer);
  if (type == "Scalar") return static_cast<const aclScalar*>(pointer);
  if (type == "ScalarList") return static_cast<const aclScalarList*>(pointer);
  if (type == "IntArray") return static_cast<const aclIntArray*>(pointer);
  if (type == "FloatArray") return static_cast<const aclFloatArray*>(pointer);
  if (type == "BoolArray") return static_cast<const aclBoolArray*>(pointer);
  if (type == "str") return static_cast<const char*>(pointer);
  if (type == "DataType") return static_cast<aclDataType>(static_cast<int32_t>(argument.word));
  if (type == "bool") return argument.word != 0;
  if (type == "float" || type == "double") return argument.real;
  if (type == "uint64") return argument.word;
  return static_cast<int64_t>(argument.word);
}

}  // namespace

// `name` must outlive the executor.
extern "C" aclnnStatus ascendHostPlan(const char* name, const UserArgument* given, size_t count,
                                      uint64_t* workspace_size, aclOpExecutor** executor) {
  Arguments arguments;
  for (size_t i = 0; i < count; ++i) arguments.push_back(typed(given[i]));
  return delegate(name, std::move(arguments), workspace_size, executor);
}

extern "C" aclnnStatus ascendHostExecute(const char* name, void* workspace, uint64_t size,
                                         aclOpExecutor* executor, aclrtStream stream) {
  return execute(name, workspace, size, executor, stream);
}

}  // namespace ascend::host
