// Remembers the calls that passed phase 1, so that a repeat is not checked in Python again.
#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "host/aclnn/arguments.h"

namespace ascend::bridge {

// All that a shape or dtype fault can depend on. Floating-point values are left out, since
// optimisers change them at every step.
class Signature {
 public:
  Signature(std::string_view name, const host::Arguments& arguments) : bytes_(name) {
    for (const host::Argument& argument : arguments) {
      std::visit([this](const auto& held) { add(held); }, argument.value);
    }
  }

  const std::string& bytes() const { return bytes_; }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      add(value != nullptr);
      if (value) add(*value);
    } else if constexpr (std::is_same_v<T, aclTensor>) {
      add(value.dtype);
      add_all(value.shape);
    } else if constexpr (std::is_same_v<T, aclScalar>) {
      add(value.dtype);
    } else if constexpr (std::is_same_v<T, host::Argument::Text>) {
      add_all(value.value_or(""));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
    } else if constexpr (!std::is_floating_point_v<T>) {
      add_all(value.values);
    }
  }

  template <class T>
  void add(const std::unique_ptr<T>& element) {
    add(element.get());
  }

  template <class Values>
  void add_all(const Values& values) {
    add(values.size());
    for (const auto& value : values) add(value);
  }

  std::string bytes_;
};

class CheckedCalls {
 public:
  bool contains(const Signature& signature) {
    std::lock_guard lock(mutex_);
    return seen_.count(signature.bytes());
  }

  void add(const Signature& signature) {
    std::lock_guard lock(mutex_);
    if (seen_.size() == kLimit) seen_.clear();
    seen_.insert(signature.bytes());
  }

  void clear() {
    std::lock_guard lock(mutex_);
    seen_.clear();
  }

 private:
  static constexpr size_t kLimit = 1 << 14;

  std::mutex mutex_;
  std::unordered_set<std::string> seen_;
};

}  // namespace ascend::bridge
