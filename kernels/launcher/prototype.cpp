#include "launcher/prototype.h"

#include <map>

namespace ascend::launcher {

Prototype::Prototype(std::string name, const ParameterList& listed) : name(std::move(name)) {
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
  for (const auto& [type, parameter] : listed) {
    const size_t mark = type.find('!');
    const auto found = kTypes.find(type.substr(0, mark));
    if (found == kTypes.end()) throw py::value_error("unknown C type " + type);
    parameters.push_back({found->second, parameter, mark != std::string::npos});
  }
}

}  // namespace ascend::launcher
