#include "launcher/aclop_kernel.h"

#include <pybind11/stl.h>

#include <map>
#include <memory>

#include "launcher/scopes.h"
#include "launcher/settings.h"
#include "launcher/tensor_view.h"

namespace ascend::launcher {
namespace {

class Tensors {
 public:
  Tensors() = default;
  Tensors(const Tensors&) = delete;

  ~Tensors() {
    for (const aclTensorDesc* desc : descs) imports().aclDestroyTensorDesc(desc);
    for (const aclDataBuffer* buffer : buffers) imports().aclDestroyDataBuffer(buffer);
  }

  void add(py::handle tensor, DeviceScope& device) {
    if (tensor.is_none())
      return add(ACL_DT_UNDEFINED, 0, nullptr, ACL_FORMAT_UNDEFINED, nullptr, 0);
    const TensorView view(tensor);
    if (!view.is_contiguous()) throw std::runtime_error("must be contiguous");
    device.include(view.device);
    add(view.dtype, view.rank, view.shape, view.format(), view.data(),
        view.numel() * view.item_size);
  }

  std::vector<const aclTensorDesc*> descs;
  std::vector<aclDataBuffer*> buffers;

 private:
  void add(aclDataType dtype, int rank, const int64_t* shape, aclFormat format, void* data,
           size_t size) {
    descs.push_back(imports().aclCreateTensorDesc(dtype, rank, shape, format));
    buffers.push_back(imports().aclCreateDataBuffer(data, size));
  }
};

aclError set_attribute(aclopAttr* attributes, const Parameter& parameter, py::handle value) {
  const Imports& cann = imports();
  const char* name = parameter.name.c_str();
  switch (parameter.type) {
    case CType::kBool:
      return cann.aclopSetAttrBool(attributes, name, value.cast<bool>());
    case CType::kInt64:
      return cann.aclopSetAttrInt(attributes, name, value.cast<int64_t>());
    case CType::kFloat:
      return cann.aclopSetAttrFloat(attributes, name, value.cast<float>());
    case CType::kString:
      return cann.aclopSetAttrString(attributes, name, value.cast<std::string>().c_str());
    case CType::kDataType:
      return cann.aclopSetAttrDataType(attributes, name, to_acl_dtype(value));
    case CType::kIntArray: {
      const auto values = value.cast<std::vector<int64_t>>();
      return cann.aclopSetAttrListInt(attributes, name, values.size(), values.data());
    }
    case CType::kFloatArray: {
      const auto values = value.cast<std::vector<float>>();
      return cann.aclopSetAttrListFloat(attributes, name, values.size(), values.data());
    }
    default:
      throw py::type_error("has a type that aclop attributes lack");
  }
}

bool is_part_of_storage(py::handle value) {
  if (!is_plain_npu_tensor(value)) return false;
  const TensorView view(value);
  return view.is_contiguous() && view.numel() * view.item_size < view.storage_bytes;
}

}  // namespace

void AclopKernel::launch(const py::tuple& arguments) const {
  const LaunchScope scope;
  if (imports().capture_status() != 0) {
    throw std::runtime_error(name() + " is an aclop kernel, which a graph cannot capture");
  }
  // torch_npu never gives a kernel an output that is only part of a storage. A copy takes its
  // place, also where it is an input. `data` keeps autograd out.
  std::map<PyObject*, py::object> copies;
  prototype_.for_each(arguments, [&](const Parameter& parameter, py::handle argument) {
    if (parameter.is_output && is_part_of_storage(argument)) {
      copies[argument.ptr()] = argument.attr("data").attr("clone")();
    }
  });
  const py::tuple given(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto copy = copies.find(arguments[i].ptr());
    given[i] = copy == copies.end() ? py::object(arguments[i]) : copy->second;
  }
  run(given);
  for (const auto& [output, copy] : copies) py::handle(output).attr("data").attr("copy_")(copy);
  scope.report(name(), arguments);
}

void AclopKernel::run(const py::tuple& arguments) const {
  const Imports& cann = imports();
  Tensors inputs, outputs;
  const std::unique_ptr<aclopAttr, decltype(cann.aclopDestroyAttr)> attributes(
      cann.aclopCreateAttr(), cann.aclopDestroyAttr);
  DeviceScope device;
  prototype_.for_each(arguments, [&](const Parameter& parameter, py::handle argument) {
    if (parameter.type == CType::kTensor)
      return (parameter.is_output ? outputs : inputs).add(argument, device);
    if (!argument.is_none() &&
        set_attribute(attributes.get(), parameter, argument) != ACL_SUCCESS) {
      throw std::runtime_error("was refused as an attribute");
    }
  });
  const int32_t entered = device.enter();
  // CANN compiles aclop kernels in Python, so on the queue's thread it could wait for the GIL for
  // ever. Draining the queue and calling from here keeps the order.
  const aclrtStream stream = drained_stream(entered);
  pass_on_compile_options(entered);
  py::gil_scoped_release released;
  check(name().c_str(),
        cann.aclopCompileAndExecute(name().c_str(), inputs.descs.size(), inputs.descs.data(),
                                    inputs.buffers.data(), outputs.descs.size(),
                                    outputs.descs.data(), outputs.buffers.data(), attributes.get(),
                                    ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr, stream));
  if (cann.launches_block) check(name().c_str(), cann.aclrtSynchronizeStream(stream));
}

}  // namespace ascend::launcher
