#include "host/aclnn/aclop.h"

#include <mutex>
#include <set>

#include "host/aclnn/embedder.h"
#include "host/aclnn/formats.h"
#include "host/aclnn/signature.h"
#include "host/runtime/devices.h"
#include "host/runtime/observer.h"
#include "host/runtime/streams/faults.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

struct aclTensorDesc {
  aclDataType dtype;
  Dims shape;
  aclFormat format;
  Dims storage_shape = shape;
  aclFormat storage_format = format;
  bool on_host = false;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

struct aclopAttr {
  Attributes values;
};

namespace {

struct CppKernel {
  size_t inputs, outputs;
  Work (*prepare)(const Call&);
};

std::map<std::string_view, CppKernel>& cpp_kernels() {
  static auto& kernels = *new std::map<std::string_view, CppKernel>;
  return kernels;
}

std::string_view lasting(const char* name) {
  static std::mutex mutex;
  static auto& names = *new std::set<std::string, std::less<>>;
  std::lock_guard lock(mutex);
  const auto found = names.find(name);
  return found != names.end() ? *found : *names.emplace(name).first;
}

struct Operands {
  int count;
  const aclTensorDesc* const* descs;
  const aclDataBuffer* const* buffers;
};

void add_tensor(Call& call, const aclTensorDesc& desc, const aclDataBuffer& buffer,
                bool is_output) {
  aclTensor tensor{desc.shape,
                   contiguous_strides(desc.shape),
                   0,
                   desc.dtype,
                   desc.format,
                   buffer.data,
                   desc.storage_shape,
                   desc.storage_format,
                   desc.on_host};
  // Only max pooling's mask is uint16 in this format. It is bits, which a kernel lays out itself.
  if (desc.dtype == ACL_UINT16 && desc.storage_format == ACL_FORMAT_NC1HWC0) {
    tensor = as_stored(tensor);
  }
  // An absent optional input has no dtype.
  const bool is_absent = desc.dtype == ACL_DT_UNDEFINED;
  if (!is_absent && as_stored(tensor).span() > static_cast<int64_t>(buffer.size)) {
    fail(ACL_ERROR_INVALID_PARAM, "a buffer is too small for shape ", desc.shape);
  }
  if (desc.on_host && !is_output && tensor.span() > 0) {
    tensor.storage =
        call.host_values.emplace_back(tensor.data(), tensor.data() + tensor.span()).data();
  }
  CArgument argument(is_absent ? nullptr : &tensor);
  argument.is_output = is_output;
  call.arguments.emplace_back(argument);
}

void add_tensors(Call& call, Operands operands, bool are_outputs) {
  const auto [count, descs, buffers] = operands;
  for (int i = 0; i < count; ++i) {
    if (!descs || !buffers || !descs[i] || !buffers[i])
      fail(ACL_ERROR_INVALID_PARAM, "a tensor is NULL");
    add_tensor(call, *descs[i], *buffers[i], are_outputs);
  }
}

// torch_npu casts a view's whole storage with Identity, but may describe the output by the view.
// CANN infers the output's shape instead.
void infer_shape_of_cast(const Call& call) {
  if (call.name != "Identity" || call.arguments.size() != 2) return;
  const aclTensor& input = aclop_tensor(call, 0);
  auto& output = const_cast<aclTensor&>(aclop_tensor(call, 1));
  if (is_tiled(output)) output.shape = input.shape, output.strides = input.strides;
}

Prepare cpp_kernel_for(std::string_view name, size_t inputs, size_t outputs) {
  const auto found = cpp_kernels().find(name);
  if (found == cpp_kernels().end()) return {};
  const CppKernel& kernel = found->second;
  if (inputs != kernel.inputs || outputs != kernel.outputs) {
    fail(ACL_ERROR_INVALID_PARAM, "takes ", kernel.inputs, " inputs and ", kernel.outputs,
         " outputs");
  }
  return kernel.prepare;
}

// Launches the operator, then hands its call to `finish`.
template <class Finish>
aclError compile_and_execute(const char* name, Operands inputs, Operands outputs,
                             const aclopAttr* attributes, aclrtStream stream,
                             const Finish& finish) {
  if (!name || !*name) {
    return report("aclopCompileAndExecute", ACL_ERROR_INVALID_PARAM, "the operator has no name");
  }
  const aclError status = guarded(name, [&] {
    if (is_950()) fail(ACL_ERROR_OP_NOT_FOUND, "Ascend950 has no aclop operators");
    Call call{Interface::kAclop, lasting(name), {}, attributes ? attributes->values : Attributes{}};
    add_tensors(call, inputs, /*are_outputs=*/false);
    add_tensors(call, outputs, /*are_outputs=*/true);
    infer_shape_of_cast(call);
    const std::string signature = signature_of(call);
    const auto checked = std::make_shared<const CheckedCall>(
        std::move(call), cpp_kernel_for(name, inputs.count, outputs.count), signature);
    checked->report_finding();
    submit(stream, launch_of(checked, nullptr));
    if (Embedder* lent = embedder) lent->observe(*checked);
    finish(*checked);
  });
  if (is_device_replaced && status == ACL_ERROR_OP_NOT_FOUND && !is_950()) {
    aclGetRecentErrMsg();
    return guarded(name, [&] { tell(&Observer::kernel_missing, name); });
  }
  // Kernels share aclnn's checks, but aclop reports a bad argument with the runtime's code.
  return launch_status(status == ACLNN_ERR_PARAM_INVALID ? ACL_ERROR_INVALID_PARAM : status);
}

aclError set_attribute(aclopAttr* attributes, const char* name, const CArgument& value) {
  if (!attributes || !name)
    return report("aclopSetAttr", ACL_ERROR_INVALID_PARAM, "an argument is NULL");
  // Names with an underscore in front are hints to CANN's compiler.
  if (name[0] == '_') return ACL_SUCCESS;
  attributes->values.erase(name);
  attributes->values.emplace(name, value);
  return ACL_SUCCESS;
}

template <class Array, class Value>
aclError set_list(aclopAttr* attributes, const char* name, int count, const Value* values) {
  if (count < 0 || (count && !values)) {
    return report("aclopSetAttrList", ACL_ERROR_INVALID_PARAM, "an argument is NULL or negative");
  }
  const Array array{decltype(Array::values)(values, values + count)};
  return set_attribute(attributes, name, &array);
}

}  // namespace

AclopKernel::AclopKernel(const char* name, size_t inputs, size_t outputs,
                         Work (*prepare)(const Call&)) {
  if (!cpp_kernels().emplace(name, CppKernel{inputs, outputs, prepare}).second) {
    throw std::logic_error(std::string("two C++ kernels are named ") + name);
  }
}

const aclTensor& ascend::host::aclop_tensor(const Call& call, size_t index) {
  const auto* tensor = call.arguments.at(index).as<const aclTensor*>();
  if (!tensor) fail(ACL_ERROR_INVALID_PARAM, "tensor ", index, " is absent");
  return *tensor;
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t* shape,
                                   aclFormat format) {
  if (rank < 0 || (rank && !shape)) return nullptr;
  return new aclTensorDesc{dtype, Dims(shape, shape + rank), format};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }

// Inputs are matched by position.
void aclSetTensorDescName(aclTensorDesc*, const char*) {}

aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format) {
  return guarded(__func__, [&] { result(desc).storage_format = format; });
}

aclError aclSetTensorShape(aclTensorDesc* desc, int rank, const int64_t* shape) {
  return guarded(__func__, [&] {
    if (rank < 0 || (rank && !shape)) fail(ACL_ERROR_INVALID_PARAM, "the shape is NULL");
    result(desc).storage_shape = Dims(shape, shape + rank);
  });
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memory) {
  return guarded(__func__, [&] { result(desc).on_host = memory != ACL_MEMTYPE_DEVICE; });
}

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return desc ? desc->dtype : ACL_DT_UNDEFINED;
}
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc ? desc->storage_format : ACL_FORMAT_UNDEFINED;
}
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc ? desc->shape.size() : 0; }

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t dim, int64_t* size) {
  return guarded(__func__, [&] {
    if (dim >= aclGetTensorDescNumDims(desc))
      fail(ACL_ERROR_INVALID_PARAM, "there is no dim ", dim);
    result(size) = desc->shape[dim];
  });
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* buffer) {
  delete buffer;
  return ACL_SUCCESS;
}

aclopAttr* aclopCreateAttr() { return new aclopAttr; }
void aclopDestroyAttr(const aclopAttr* attributes) { delete attributes; }

aclError aclopSetAttrBool(aclopAttr* attributes, const char* name, uint8_t value) {
  return set_attribute(attributes, name, value != 0);
}

aclError aclopSetAttrInt(aclopAttr* attributes, const char* name, int64_t value) {
  return set_attribute(attributes, name, value);
}

aclError aclopSetAttrFloat(aclopAttr* attributes, const char* name, float value) {
  return set_attribute(attributes, name, value);
}

aclError aclopSetAttrString(aclopAttr* attributes, const char* name, const char* value) {
  return set_attribute(attributes, name, value);
}

aclError aclopSetAttrDataType(aclopAttr* attributes, const char* name, aclDataType value) {
  return set_attribute(attributes, name, value);
}

aclError aclopSetAttrListBool(aclopAttr* attributes, const char* name, int count,
                              const uint8_t* values) {
  return set_list<aclBoolArray>(attributes, name, count, values);
}

aclError aclopSetAttrListInt(aclopAttr* attributes, const char* name, int count,
                             const int64_t* values) {
  return set_list<aclIntArray>(attributes, name, count, values);
}

aclError aclopSetAttrListFloat(aclopAttr* attributes, const char* name, int count,
                               const float* values) {
  return set_list<aclFloatArray>(attributes, name, count, values);
}

aclError aclopCompileAndExecute(const char* name, int input_count,
                                const aclTensorDesc* const input_descs[],
                                const aclDataBuffer* const inputs[], int output_count,
                                const aclTensorDesc* const output_descs[],
                                aclDataBuffer* const outputs[], const aclopAttr* attributes,
                                aclopEngineType, aclopCompileType, const char*,
                                aclrtStream stream) {
  return compile_and_execute(name, {input_count, input_descs, inputs},
                             {output_count, output_descs, outputs}, attributes, stream,
                             [](const Call&) {});
}

// The form for operators whose output shapes depend on the data.
aclError aclopCompileAndExecuteV2(const char* name, int input_count, aclTensorDesc* input_descs[],
                                  aclDataBuffer* inputs[], int output_count,
                                  aclTensorDesc* output_descs[], aclDataBuffer* outputs[],
                                  aclopAttr* attributes, aclopEngineType, aclopCompileType,
                                  const char*, aclrtStream stream) {
  const auto hand_back_shapes = [&](const Call& call) {
    wait_for(stream);
    for (int i = 0; i < output_count; ++i) {
      const auto* output = call.arguments[input_count + i].as<const aclTensor*>();
      if (output) output_descs[i]->shape = output->shape;
    }
  };
  return compile_and_execute(name, {input_count, input_descs, inputs},
                             {output_count, output_descs, outputs}, attributes, stream,
                             hand_back_shapes);
}
