#include "launcher/prototype.h"

#include <algorithm>

namespace ascend::launcher {

Prototype::Prototype(std::string name, const ParameterList& listed) : name(std::move(name)) {
  for (const auto& [type, parameter] : listed) {
    const size_t mark = type.find('!');
    const auto* found =
        std::find(std::begin(kCTypeNames), std::end(kCTypeNames), type.substr(0, mark));
    if (found == std::end(kCTypeNames)) throw py::value_error("unknown C type " + type);
    parameters.push_back({CType(found - kCTypeNames), parameter, mark != std::string::npos});
  }
}

}  // namespace ascend::launcher
