#include "host/aclnn/aclop.h"

#include <list>

#include "host/aclnn/executor.h"
#include "host/runtime/checking.h"
#include "host/runtime/counters.h"
#include "host/runtime/devices.h"

using namespace ascend::host;

struct aclTensorDesc {
  aclDataType dtype;
  Dims shape;
  aclFormat format;
  bool on_host = false;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

struct aclopAttr {
  Attributes values;
  // The arrays that `values` points to.
  std::list<aclIntArray> ints;
  std::list<aclFloatArray> floats;
  std::list<aclBoolArray> bools;
};

namespace {

std::map<std::string_view, const AclopKernel*>& cpp_kernels() {
  static auto& kernels = *new std::map<std::string_view, const AclopKernel*>;
  return kernels;
}

std::vector<aclTensor> to_tensors(int count, const aclTensorDesc* const descs[],
                                  const aclDataBuffer* const buffers[], int32_t device) {
  std::vector<aclTensor> tensors;
  for (int i = 0; i < count; ++i) {
    if (!descs || !buffers || !descs[i] || !buffers[i])
      fail(ACL_ERROR_INVALID_PARAM, "a tensor is NULL");
    const aclTensorDesc& desc = *descs[i];
    const aclTensor& tensor = tensors.emplace_back(aclTensor{
        desc.shape, contiguous_strides(desc.shape), 0, desc.dtype, desc.format, buffers[i]->data});
    // An absent optional input has no dtype.
    if (desc.dtype == ACL_DT_UNDEFINED) continue;
    check_readable(tensor);
    if (static_cast<size_t>(tensor.span()) > buffers[i]->size) {
      fail(ACL_ERROR_INVALID_PARAM, "a buffer is too small for shape ", desc.shape);
    }
    if (!desc.on_host) check_on_device("a tensor", tensor.data(), tensor.span(), device);
  }
  return tensors;
}

Arguments tensor_arguments(const AclopCall& call) {
  Arguments arguments;
  for (const auto* group : {&call.inputs, &call.outputs}) {
    for (const aclTensor& tensor : *group) {
      arguments.emplace_back(tensor.dtype == ACL_DT_UNDEFINED ? nullptr : &tensor);
    }
  }
  return arguments;
}

void run(std::string_view name, const AclopCall& call) {
  if (is_950()) fail(ACL_ERROR_OP_NOT_FOUND, "Ascend950 has no aclop operators");
  const Arguments tensors = tensor_arguments(call);
  const auto found = cpp_kernels().find(name);
  if (found == cpp_kernels().end()) {
    required_embedder(ACL_ERROR_OP_NOT_FOUND).run_aclop(name, tensors, call.attributes);
  } else if (const AclopKernel& kernel = *found->second;
             call.inputs.size() != kernel.inputs || call.outputs.size() != kernel.outputs) {
    fail(ACL_ERROR_INVALID_PARAM, "takes ", kernel.inputs, " inputs and ", kernel.outputs,
         " outputs");
  } else {
    kernel.run(call);
  }
  if (Embedder* lent = embedder) lent->observe(name, tensors);
}

// Runs the operator, then hands its outputs, whose shapes it may have changed, to `finish`.
template <class Finish>
aclError compile_and_execute(const char* name, int input_count,
                             const aclTensorDesc* const input_descs[],
                             const aclDataBuffer* const inputs[], int output_count,
                             const aclTensorDesc* const output_descs[],
                             const aclDataBuffer* const outputs[], const aclopAttr* attributes,
                             aclrtStream stream, const Finish& finish) {
  if (!name || !*name) {
    return report("aclopCompileAndExecute", ACL_ERROR_INVALID_PARAM, "the operator has no name");
  }
  const aclError status = guarded(name, [&] {
    static const Attributes kNone;
    const int32_t device = launch_device(stream);
    const AclopCall call{to_tensors(input_count, input_descs, inputs, device),
                         to_tensors(output_count, output_descs, outputs, device),
                         attributes ? attributes->values : kNone};
    const DeviceAccess access;
    run_counted(name, [&] { run(name, call); });
    finish(call.outputs);
  });
  // Kernels share aclnn's checks, but aclop reports a bad argument with the runtime's code.
  return status == ACLNN_ERR_PARAM_INVALID ? ACL_ERROR_INVALID_PARAM : status;
}

aclError set_attribute(aclopAttr* attributes, const char* name, const Argument& value) {
  if (!attributes || !name)
    return report("aclopSetAttr", ACL_ERROR_INVALID_PARAM, "an argument is NULL");
  // Names with an underscore in front are hints to CANN's compiler.
  if (name[0] != '_') attributes->values.insert_or_assign(name, value);
  return ACL_SUCCESS;
}

template <class Array, class Value>
aclError set_list(aclopAttr* attributes, std::list<Array> aclopAttr::*arrays, const char* name,
                  int count, const Value* values) {
  if (!attributes || count < 0 || (count && !values)) {
    return report("aclopSetAttrList", ACL_ERROR_INVALID_PARAM, "an argument is NULL or negative");
  }
  Array& array = (attributes->*arrays).emplace_back();
  array.values.assign(values, values + count);
  return set_attribute(attributes, name, &array);
}

}  // namespace

AclopKernel::AclopKernel(const char* name, size_t inputs, size_t outputs,
                         void (*run)(const AclopCall&))
    : inputs(inputs), outputs(outputs), run(run) {
  cpp_kernels()[name] = this;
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
  return guarded(__func__, [&] { result(desc).format = format; });
}

// Sets the storage's shape, which in a plain format adds nothing to the tensor's.
aclError aclSetTensorShape(aclTensorDesc* desc, int, const int64_t*) {
  return guarded(__func__, [&] { result(desc); });
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memory) {
  return guarded(__func__, [&] { result(desc).on_host = memory != ACL_MEMTYPE_DEVICE; });
}

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return desc ? desc->dtype : ACL_DT_UNDEFINED;
}
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc ? desc->format : ACL_FORMAT_UNDEFINED;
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
  return set_list(attributes, &aclopAttr::bools, name, count, values);
}

aclError aclopSetAttrListInt(aclopAttr* attributes, const char* name, int count,
                             const int64_t* values) {
  return set_list(attributes, &aclopAttr::ints, name, count, values);
}

aclError aclopSetAttrListFloat(aclopAttr* attributes, const char* name, int count,
                               const float* values) {
  return set_list(attributes, &aclopAttr::floats, name, count, values);
}

aclError aclopCompileAndExecute(const char* name, int input_count,
                                const aclTensorDesc* const input_descs[],
                                const aclDataBuffer* const inputs[], int output_count,
                                const aclTensorDesc* const output_descs[],
                                aclDataBuffer* const outputs[], const aclopAttr* attributes,
                                aclopEngineType, aclopCompileType, const char*,
                                aclrtStream stream) {
  return compile_and_execute(name, input_count, input_descs, inputs, output_count, output_descs,
                             outputs, attributes, stream, [](const auto&) {});
}

// The form for operators whose output shapes depend on the data.
aclError aclopCompileAndExecuteV2(const char* name, int input_count, aclTensorDesc* input_descs[],
                                  aclDataBuffer* inputs[], int output_count,
                                  aclTensorDesc* output_descs[], aclDataBuffer* outputs[],
                                  aclopAttr* attributes, aclopEngineType, aclopCompileType,
                                  const char*, aclrtStream stream) {
  return compile_and_execute(name, input_count, input_descs, inputs, output_count, output_descs,
                             outputs, attributes, stream,
                             [&](const std::vector<aclTensor>& results) {
                               for (int i = 0; i < output_count; ++i)
                                 output_descs[i]->shape = results[i].shape;
                             });
}
