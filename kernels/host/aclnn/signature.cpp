#include "host/aclnn/signature.h"

namespace ascend::host {
namespace {

class Writer {
 public:
  Writer() { bytes.reserve(512); }

  template <class T>
  void add(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      add(value != nullptr);
      if (value) add(*value);
    } else if constexpr (std::is_same_v<T, aclTensor>) {
      const int32_t tags[] = {value.dtype, value.format, value.storage_format, value.packed_dim,
                              static_cast<int32_t>(value.rank())};
      add_bytes(tags, sizeof(tags));
      add_bytes(value.shape.data(), value.rank() * sizeof(int64_t));
      add_bytes(value.strides.data(), value.rank() * sizeof(int64_t));
    } else if constexpr (std::is_same_v<T, aclScalar>) {
      add(value.dtype);
      add_bytes(value.bytes, item_size(value.dtype));
    } else if constexpr (std::is_same_v<T, Argument::Text>) {
      add(value.has_value());
      if (value) add_text(*value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      add_bytes(&value, sizeof(value));
    } else {
      add(value.values.size());
      for (const auto& member : value.values) add(member);
    }
  }

  template <class T>
  void add(const std::unique_ptr<T>& member) {
    add(member.get());
  }

  void add(const Argument& argument) {
    bytes += static_cast<char>(2 * argument.value().index() + argument.is_output());
    std::visit([this](const auto& held) { add(held); }, argument.value());
  }

  void add_text(std::string_view text) { (bytes += text) += '\0'; }

  std::string bytes;

 private:
  void add_bytes(const void* start, size_t size) {
    bytes.append(static_cast<const char*>(start), size);
  }
};

}  // namespace

std::string outline_of(const Call& call) {
  std::string bytes;
  bytes.reserve(64);
  // No signature starts so.
  (bytes += '\0') += call.name;
  for (const Argument& argument : call.arguments) {
    bytes += '\xff';
    argument.for_each_tensor([&](const aclTensor* tensor) {
      if (!tensor) return;
      bytes += static_cast<char>(2 * tensor->dtype + (tensor->numel() == 0));
      bytes += static_cast<char>(tensor->rank());
    });
    const auto* scalar = std::get_if<const aclScalar*>(&argument.value());
    if (scalar && *scalar) bytes += static_cast<char>((*scalar)->dtype);
    if (const auto* dtype = std::get_if<aclDataType>(&argument.value())) bytes += *dtype;
  }
  return bytes;
}

std::string signature_of(const Call& call) {
  Writer writer;
  writer.add_text(call.name);
  writer.add(call.arguments.size());
  for (const Argument& argument : call.arguments) writer.add(argument);
  for (const auto& [name, value] : call.attributes) {
    writer.add_text(name);
    writer.add(value);
  }
  return std::move(writer.bytes);
}

}  // namespace ascend::host
