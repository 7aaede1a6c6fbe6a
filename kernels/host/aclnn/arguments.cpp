#include "host/aclnn/arguments.h"

#include <utility>

namespace ascend::host {
namespace {

template <class Descriptor>
const Descriptor* clone(const Descriptor* descriptor) {
  if (!descriptor) return nullptr;
  if constexpr (std::is_copy_constructible_v<Descriptor>) {
    return new Descriptor(*descriptor);
  } else {
    auto list = std::make_unique<Descriptor>();
    list->values.reserve(descriptor->values.size());
    for (const auto& member : descriptor->values) list->values.emplace_back(clone(member.get()));
    return list.release();
  }
}

Argument::Value copy_of(const CArgument& given) {
  switch (given.type) {
    case CType::kTensor:
      return clone(static_cast<const aclTensor*>(given.pointer));
    case CType::kTensorList:
      return clone(static_cast<const aclTensorList*>(given.pointer));
    case CType::kScalar:
      return clone(static_cast<const aclScalar*>(given.pointer));
    case CType::kScalarList:
      return clone(static_cast<const aclScalarList*>(given.pointer));
    case CType::kIntArray:
      return clone(static_cast<const aclIntArray*>(given.pointer));
    case CType::kFloatArray:
      return clone(static_cast<const aclFloatArray*>(given.pointer));
    case CType::kBoolArray:
      return clone(static_cast<const aclBoolArray*>(given.pointer));
    case CType::kString:
      return given.pointer ? Argument::Text(static_cast<const char*>(given.pointer)) : std::nullopt;
    case CType::kDataType:
      return static_cast<aclDataType>(given.integer);
    case CType::kBool:
      return given.integer != 0;
    case CType::kUint64:
      return static_cast<uint64_t>(given.integer);
    case CType::kFloat:
    case CType::kDouble:
      return given.real;
    case CType::kInt8:
    case CType::kInt32:
    case CType::kUint32:
    case CType::kInt64:
      break;
  }
  return given.integer;
}

template <class Action>
void if_descriptor(Argument::Value& value, const Action& action) {
  std::visit(
      [&](auto& held) {
        if constexpr (std::is_pointer_v<std::decay_t<decltype(held)>>) action(held);
      },
      value);
}

}  // namespace

Argument::Argument(const CArgument& given) : value_(copy_of(given)), is_output_(given.is_output) {}

Argument::Argument(const Argument& other) : value_(other.value_), is_output_(other.is_output_) {
  if_descriptor(value_, [](auto& descriptor) { descriptor = clone(descriptor); });
}

Argument::Argument(Argument&& other) noexcept
    : value_(std::exchange(other.value_, false)), is_output_(other.is_output_) {}

Argument::~Argument() {
  if_descriptor(value_, [](auto* descriptor) { delete descriptor; });
}

}  // namespace ascend::host
