// What holds for the length of one launch, of any kind.
#pragma once

#include <atomic>
#include <optional>

#include "launcher/imports.h"

namespace ascend::launcher {

// Makes the tensors' device current for one launch.
class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope&) = delete;
  ~DeviceScope();

  // Takes a tensor's device. Throws unless it is that of the tensors before it.
  void include(int32_t device);
  // Returns the device: the current one, if there was no tensor.
  int32_t enter();

 private:
  std::optional<int32_t> device_;
  std::optional<int32_t> previous_;
};

// Marks this thread as inside a launch, and tells the observer of those that succeed.
class LaunchScope {
 public:
  LaunchScope() { ++depth_; }
  LaunchScope(const LaunchScope&) = delete;
  ~LaunchScope() { --depth_; }

  static bool is_active() { return depth_ > 0; }
  static void set_observer(py::object observer);
  static bool is_observed() { return is_observed_; }
  void report(const std::string& name, const py::tuple& arguments) const;

 private:
  static inline thread_local int depth_ = 0;
  static inline std::atomic<bool> is_observed_ = false;
};

}  // namespace ascend::launcher
