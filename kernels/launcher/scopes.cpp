#include "launcher/scopes.h"

namespace ascend::launcher {
namespace {

// Never destroyed: it must not be released after the interpreter is gone.
py::object& observer() {
  static auto& callable = *new py::object(py::none());
  return callable;
}

}  // namespace

void DeviceScope::include(int32_t device) {
  if (device_ && *device_ != device) {
    throw std::runtime_error(
        "is on npu:" + std::to_string(device) +
        ", but all tensors must be on the same device, npu:" + std::to_string(*device_));
  }
  device_ = device;
}

int32_t DeviceScope::enter() {
  int32_t current = 0;
  check("aclrtGetDevice", imports().get_device(&current));
  const int32_t device = device_.value_or(current);
  // Also when it is current already: a new thread has no context until a device is set.
  check("aclrtSetDevice", imports().set_device(device));
  if (device != current) previous_ = current;
  return device;
}

DeviceScope::~DeviceScope() {
  if (previous_) imports().set_device(*previous_);
}

void LaunchScope::set_observer(py::object callable) {
  is_observed_ = !callable.is_none();
  observer() = std::move(callable);
}

void LaunchScope::report(const std::string& name, const py::tuple& arguments) const {
  if (py::object callable = observer(); !callable.is_none()) callable(name, arguments);
}

}  // namespace ascend::launcher
