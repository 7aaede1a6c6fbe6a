// The live objects of one kind. Handles are serial numbers, so a stale one is never mistaken for a
// new object.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "host/runtime/error.h"

namespace ascend::host {

template <class State>
class Handles {
 public:
  // `status` is that of the fault for a handle that is not live.
  explicit Handles(const char* kind, int status = ACL_ERROR_RT_PARAM_INVALID)
      : kind_(kind), status_(status) {}

  void create(void*& handle, State state) {
    std::lock_guard lock(mutex_);
    handle = reinterpret_cast<void*>(++last_);
    live_.emplace(handle, std::move(state));
  }

  State get(void* handle) {
    std::lock_guard lock(mutex_);
    return find(handle)->second;
  }

  std::vector<State> all() {
    std::lock_guard lock(mutex_);
    std::vector<State> states;
    for (const auto& [handle, state] : live_) states.push_back(state);
    return states;
  }

  void set(void* handle, State state) {
    std::lock_guard lock(mutex_);
    find(handle)->second = std::move(state);
  }

  State destroy(void* handle) {
    std::lock_guard lock(mutex_);
    return std::move(live_.extract(find(handle)).mapped());
  }

 private:
  auto find(void* handle) {
    const auto found = live_.find(handle);
    if (found == live_.end()) fail(status_, handle, " is not a live ", kind_);
    return found;
  }

  const char* kind_;
  int status_;
  std::mutex mutex_;
  uintptr_t last_ = 0;
  std::unordered_map<void*, State> live_;
};

}  // namespace ascend::host
