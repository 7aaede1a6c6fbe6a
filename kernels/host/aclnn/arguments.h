// An operator's arguments with their types erased, for code that serves every operator.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "host/aclnn/descriptors.h"
#include "host/aclnn/entry_point.h"

namespace ascend::host {

// A value: it holds a copy of the caller's descriptor, and copying it copies that again.
class Argument {
 public:
  using Text = std::optional<std::string>;
  using Value =
      std::variant<const aclTensor*, const aclTensorList*, const aclScalar*, const aclScalarList*,
                   const aclIntArray*, const aclFloatArray*, const aclBoolArray*, bool, int64_t,
                   uint64_t, double, Text, aclDataType>;

  explicit Argument(const CArgument& given);
  Argument(const Argument& other);
  Argument(Argument&& other) noexcept;
  Argument& operator=(const Argument&) = delete;
  ~Argument();

  const Value& value() const { return value_; }
  bool is_output() const { return is_output_; }

  // The value as the C type T that it was given in.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, const char*>) {
      const Text& text = std::get<Text>(value_);
      return text ? text->c_str() : nullptr;
    } else if constexpr (std::is_pointer_v<T>) {
      return const_cast<T>(std::get<const std::remove_pointer_t<T>*>(value_));
    } else if constexpr (std::is_same_v<T, int32_t> || std::is_same_v<T, uint32_t>) {
      return std::get<int64_t>(value_);
    } else {
      return std::get<T>(value_);
    }
  }

  // Calls visitor(pointer) for a tensor, or for each member of a list. A pointer may be NULL.
  template <class Visitor>
  void for_each_tensor(Visitor&& visitor) const {
    if (const auto* tensor = std::get_if<const aclTensor*>(&value_)) {
      visitor(const_cast<aclTensor*>(*tensor));
    } else if (const auto* list = std::get_if<const aclTensorList*>(&value_); list && *list) {
      for (const auto& member : (*list)->values) visitor(const_cast<aclTensor*>(member.get()));
    }
  }

 private:
  Value value_;
  bool is_output_;
};

using Arguments = std::vector<Argument>;

}  // namespace ascend::host
