#include "host/aclnn/arguments.h"

namespace ascend::host {

Argument::Argument(const aclTensor* tensor) : value(tensor) {}
Argument::Argument(const aclTensorList* list) : value(list) {}
Argument::Argument(const aclScalar* scalar) : value(scalar) {}
Argument::Argument(const aclScalarList* list) : value(list) {}
Argument::Argument(const aclIntArray* array) : value(array) {}
Argument::Argument(const aclFloatArray* array) : value(array) {}
Argument::Argument(const aclBoolArray* array) : value(array) {}
Argument::Argument(bool flag) : value(flag) {}
Argument::Argument(int32_t number) : value(int64_t{number}) {}
Argument::Argument(uint32_t number) : value(int64_t{number}) {}
Argument::Argument(int64_t number) : value(number) {}
Argument::Argument(uint64_t number) : value(number) {}
Argument::Argument(double number) : value(number) {}
Argument::Argument(const char* text) : value(text ? Text(text) : Text()) {}
Argument::Argument(aclDataType dtype) : value(dtype) {}
Argument::Argument(const Argument&) = default;
Argument& Argument::operator=(const Argument&) = default;
Argument::~Argument() = default;

}  // namespace ascend::host
