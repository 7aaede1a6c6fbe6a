// The functions that the launcher calls. Nothing is linked: each is looked up by name, once, so one
// build serves any CANN and several versions of torch.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <string>

#include "ascend_host/acl.h"
#include "ascend_host/aclnn.h"

namespace ascend::launcher {

namespace py = pybind11;

// A pointer to an at::Tensor, which is itself one pointer.
using TensorHandle = void* const*;

struct Imports {
  // `environment` is the module torch_ascend_ops._launch.environment.
  explicit Imports(py::object environment);

  py::object environment;

  // Python's side: see that module.
  py::object tensor_type = environment.attr("Tensor");
  size_t implementation_offset = environment.attr("IMPLEMENTATION_OFFSET").cast<size_t>();
  py::object dtype_type = environment.attr("dtype");
  py::dict dtypes = environment.attr("DTYPES");
  py::object current_stream = environment.attr("current_stream");
  py::object drained_stream = environment.attr("drained_stream");
  py::object allocate_workspace = environment.attr("allocate_workspace");

  template <class Function>
  Function* find(const char* finder, const char* name) const {
    return reinterpret_cast<Function*>(environment.attr(finder)(name).cast<uintptr_t>());
  }

#define CANN(name) decltype(::name)* name = find<decltype(::name)>("cann_symbol", #name)
  CANN(aclGetRecentErrMsg);
  CANN(aclCreateTensor);
  CANN(aclCreateTensorList);
  CANN(aclCreateScalar);
  CANN(aclCreateScalarList);
  CANN(aclCreateIntArray);
  CANN(aclCreateFloatArray);
  CANN(aclCreateBoolArray);
  CANN(aclDestroyTensor);
  CANN(aclDestroyTensorList);
  CANN(aclDestroyScalar);
  CANN(aclDestroyScalarList);
  CANN(aclDestroyIntArray);
  CANN(aclDestroyFloatArray);
  CANN(aclDestroyBoolArray);
  CANN(aclSetAclOpExecutorRepeatable);
  CANN(aclSetTensorAddr);
  CANN(aclDestroyAclOpExecutor);
  CANN(aclCreateTensorDesc);
  CANN(aclDestroyTensorDesc);
  CANN(aclCreateDataBuffer);
  CANN(aclDestroyDataBuffer);
  CANN(aclopCreateAttr);
  CANN(aclopDestroyAttr);
  CANN(aclopSetAttrBool);
  CANN(aclopSetAttrInt);
  CANN(aclopSetAttrFloat);
  CANN(aclopSetAttrString);
  CANN(aclopSetAttrDataType);
  CANN(aclopSetAttrListInt);
  CANN(aclopSetAttrListFloat);
  CANN(aclopCompileAndExecute);
#undef CANN

  // torch's stable C interface.
  template <class T>
  using Getter = int32_t(TensorHandle, T*);
#define TORCH(name, T) Getter<T>* name = find<Getter<T>>("torch_symbol", "aoti_torch_" #name)
  TORCH(get_dim, int64_t);
  TORCH(get_sizes, int64_t*);
  TORCH(get_strides, int64_t*);
  TORCH(get_storage_offset, int64_t);
  TORCH(get_storage_size, int64_t);
  TORCH(get_data_ptr, void*);
  TORCH(get_dtype, int32_t);
  TORCH(get_device_type, int32_t);
  TORCH(get_device_index, int32_t);
#undef TORCH
  int32_t npu_device_type = find<int32_t()>("torch_symbol", "aoti_torch_device_type_privateuse1")();

  // Functions that libtorch_npu exports.
#define TORCH_NPU(name, symbol, ...) \
  std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>("torch_npu_symbol", symbol)
  TORCH_NPU(get_device, "_ZN7c10_npu9GetDeviceEPi", aclError(int32_t*));
  TORCH_NPU(set_device, "_ZN7c10_npu9SetDeviceEa", aclError(int8_t));
  TORCH_NPU(capture_status, "_ZN7c10_npu36currentStreamCaptureStatusMayInitCtxEv", int());
  TORCH_NPU(get_format, "_ZN6at_npu6native14get_npu_formatERKN2at6TensorE", int64_t(TensorHandle));
  // OpCommand::RunOpApiV2, which runs a task in order with torch_npu's own.
  TORCH_NPU(submit,
            "_ZN6at_npu6native9OpCommand10RunOpApiV2ERKNSt7__cxx1112basic_stringIcSt11char_"
            "traitsIcESaIcEEERKSt8functionIFivEEb",
            void(const std::string&, const std::function<int()>&, bool));
#undef TORCH_NPU
};

// The first call needs the GIL.
const Imports& imports();

// Calls `current_stream` or `drained_stream`.
aclrtStream stream_from(py::handle function, int32_t device);

// "<name> failed with status <status>", and this thread's pending message from CANN.
std::string describe_failure(const std::string& name, int status);

}  // namespace ascend::launcher
