// An operator's arguments with their types erased, for code that serves every operator.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "host/aclnn/descriptors.h"

namespace ascend::host {

// Descriptors are borrowed: as on CANN, they must outlive phase 2.
struct Argument {
  using Text = std::optional<std::string>;
  std::variant<const aclTensor*, const aclTensorList*, const aclScalar*, const aclScalarList*,
               const aclIntArray*, const aclFloatArray*, const aclBoolArray*, bool, int64_t,
               uint64_t, double, Text, aclDataType>
      value;

  // Out of line, so that hundreds of generated entry points compile quickly.
  Argument(const aclTensor*);
  Argument(const aclTensorList*);
  Argument(const aclScalar*);
  Argument(const aclScalarList*);
  Argument(const aclIntArray*);
  Argument(const aclFloatArray*);
  Argument(const aclBoolArray*);
  Argument(bool);
  Argument(int32_t);
  Argument(uint32_t);
  Argument(int64_t);
  Argument(uint64_t);
  Argument(double);
  Argument(const char*);
  Argument(aclDataType);
  Argument(const Argument&);
  Argument& operator=(const Argument&);
  ~Argument();
};

using Arguments = std::vector<Argument>;

// Calls visitor(tensor) for each tensor that is not NULL, those in lists included, in order.
template <class Visitor>
void for_each_tensor(const Arguments& arguments, Visitor&& visitor) {
  for (const Argument& argument : arguments) {
    if (const auto* tensor = std::get_if<const aclTensor*>(&argument.value); tensor && *tensor) {
      visitor(**tensor);
    } else if (const auto* list = std::get_if<const aclTensorList*>(&argument.value);
               list && *list) {
      for (const auto& element : (*list)->values) {
        if (element) visitor(*element);
      }
    }
  }
}

}  // namespace ascend::host
