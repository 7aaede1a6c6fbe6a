// Observers come and go while other threads launch, and each hears what happens in its time.
#include <atomic>
#include <thread>

#include "arrays.h"
#include "host/runtime/observer.h"

namespace {

using namespace ascend::host;

struct Counter final : Observer {
  void launched(Launch&, const Backlog*, int32_t) override {
    if (std::this_thread::get_id() == thread) ++launches;
  }

  std::atomic<std::thread::id> thread;
  int launches = 0;
};

}  // namespace

void test_observers(Random&) {
  static Counter counters[4];
  static std::atomic<int> used{0};
  Counter &first = counters[used++], &second = counters[used++];
  first.thread = second.thread = std::this_thread::get_id();
  void* memory = device_memory(8);
  for (int round = 0; round < 50; ++round) {
    attach(first);
    attach(second);
    OK(aclrtMemset(memory, 8, 0, 8));
    detach(first);
    OK(aclrtMemset(memory, 8, 0, 8));
    detach(second);
    OK(aclrtMemset(memory, 8, 0, 8));
  }
  CHECK(first.launches == 50 && second.launches == 100);
  OK(aclrtFree(memory));
}
