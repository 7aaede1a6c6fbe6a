// torch_ascend_ops._launch._launcher: calls CANN kernels on torch_npu's tensors.
#include <pybind11/stl.h>

#include <map>

#include "launcher/aclnn_kernel.h"
#include "launcher/aclop_kernel.h"

namespace ascend::launcher {
namespace {

// Each is (C type, name); "!" after the type marks an output.
using ParameterList = std::vector<std::pair<std::string, std::string>>;

Prototype make_prototype(std::string name, const ParameterList& parameters) {
  static const std::map<std::string, CType> kTypes{
      {"Tensor", CType::Tensor},       {"TensorList", CType::TensorList},
      {"Scalar", CType::Scalar},       {"ScalarList", CType::ScalarList},
      {"IntArray", CType::IntArray},   {"FloatArray", CType::FloatArray},
      {"BoolArray", CType::BoolArray}, {"DataType", CType::DataType},
      {"bool", CType::Bool},           {"int8", CType::Int8},
      {"int32", CType::Int32},         {"uint32", CType::UInt32},
      {"int64", CType::Int64},         {"uint64", CType::UInt64},
      {"float", CType::Float},         {"double", CType::Double},
      {"str", CType::String}};
  Prototype prototype{std::move(name), {}};
  for (const auto& [type, parameter] : parameters) {
    const size_t mark = type.find('!');
    const auto found = kTypes.find(type.substr(0, mark));
    if (found == kTypes.end()) throw py::value_error("unknown C type " + type);
    prototype.parameters.push_back({found->second, parameter, mark != std::string::npos});
  }
  return prototype;
}

template <class Kernel>
void bind_kernel(py::module_& module, const char* name) {
  py::class_<Kernel>(module, name, py::module_local())
      .def(py::init([](std::string kernel, const ParameterList& parameters) {
        return Kernel(make_prototype(std::move(kernel), parameters));
      }))
      .def("__call__", &Kernel::launch);
}

bool needs_torch_npu(const py::args& tensors) {
  for (const py::handle tensor : tensors) {
    if (has_private_format(tensor)) return true;
  }
  return imports().capture_status() != 0;
}

}  // namespace

PYBIND11_MODULE(_launcher, module) {
  bind_kernel<AclnnKernel>(module, "AclnnKernel");
  bind_kernel<AclopKernel>(module, "AclopKernel");
  module.def("needs_torch_npu", &needs_torch_npu);
  module.def("is_launching", &LaunchScope::is_active);
  module.def("set_observer", &LaunchScope::set_observer);
}

}  // namespace ascend::launcher
