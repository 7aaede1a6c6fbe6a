// What an external event is to a graph: a gate that a recording opens and a reset closes. A replay
// stops at a closed gate, which gives the host time to update the launches behind it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "ascend_host/acl.h"

namespace ascend::host {

class Gate : public std::enable_shared_from_this<Gate> {
 public:
  // A card waits for half an hour.
  static constexpr std::chrono::seconds kPatience{120};
  [[noreturn]] static void give_up();

  // Both take effect in the stream's order.
  void set_open(aclrtStream stream, bool is_open);
  void hold_back(aclrtStream stream);

 private:
  void pass();

  std::mutex mutex_;
  std::condition_variable has_opened_;
  bool is_open_ = false;
};

}  // namespace ascend::host
