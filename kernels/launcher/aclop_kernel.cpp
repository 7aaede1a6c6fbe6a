#include "launcher/aclop_kernel.h"

#include <pybind11/stl.h>

#include <memory>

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
    add(view.dtype, view.rank, view.shape, ACL_FORMAT_ND, view.data(),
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
    case CType::Bool:
      return cann.aclopSetAttrBool(attributes, name, value.cast<bool>());
    case CType::Int64:
      return cann.aclopSetAttrInt(attributes, name, value.cast<int64_t>());
    case CType::Float:
      return cann.aclopSetAttrFloat(attributes, name, value.cast<float>());
    case CType::String:
      return cann.aclopSetAttrString(attributes, name, value.cast<std::string>().c_str());
    case CType::DataType:
      return cann.aclopSetAttrDataType(attributes, name, to_acl_dtype(value));
    case CType::IntArray: {
      const auto values = value.cast<std::vector<int64_t>>();
      return cann.aclopSetAttrListInt(attributes, name, values.size(), values.data());
    }
    case CType::FloatArray: {
      const auto values = value.cast<std::vector<float>>();
      return cann.aclopSetAttrListFloat(attributes, name, values.size(), values.data());
    }
    default:
      throw py::type_error("has a type that aclop attributes lack");
  }
}

}  // namespace

void AclopKernel::launch(const py::tuple& arguments) const {
  const Imports& cann = imports();
  const LaunchScope scope;
  Tensors inputs, outputs;
  const std::unique_ptr<aclopAttr, decltype(cann.aclopDestroyAttr)> attributes(
      cann.aclopCreateAttr(), cann.aclopDestroyAttr);
  DeviceScope device;
  prototype_.for_each(arguments, [&](const Parameter& parameter, py::handle argument) {
    if (parameter.type == CType::Tensor)
      return (parameter.is_output ? outputs : inputs).add(argument, device);
    if (!argument.is_none() &&
        set_attribute(attributes.get(), parameter, argument) != ACL_SUCCESS) {
      throw std::runtime_error("was refused as an attribute");
    }
  });
  // CANN compiles aclop kernels in Python, so on the queue's thread it could wait for the GIL for
  // ever. Draining the queue and calling from here keeps the order.
  const aclrtStream stream = stream_from(cann.drained_stream, device.enter());
  aclError status;
  {
    py::gil_scoped_release released;
    status = cann.aclopCompileAndExecute(
        prototype_.name.c_str(), inputs.descs.size(), inputs.descs.data(), inputs.buffers.data(),
        outputs.descs.size(), outputs.descs.data(), outputs.buffers.data(), attributes.get(),
        ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr, stream);
  }
  if (status != ACL_SUCCESS) throw std::runtime_error(describe_failure(prototype_.name, status));
  scope.report(prototype_.name, arguments);
}

}  // namespace ascend::launcher
