#include "host/runtime/observer.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace ascend::host {
namespace {

void set_attached(Observer* observer, bool is_attached) {
  static std::mutex mutex;
  // Every list that there has been, since a thread may still be reading any of them.
  static auto& lists = *new std::set<std::vector<Observer*>>;
  std::lock_guard lock(mutex);
  auto list = observers ? *observers : std::vector<Observer*>();
  list.erase(std::remove(list.begin(), list.end(), observer), list.end());
  // One that takes the device's place comes last: the others see a launch before it has any effect.
  if (is_attached) {
    list.insert(observer->takes_devices_place() ? list.end() : list.begin(), observer);
  }
  observers = list.empty() ? nullptr : &*lists.insert(list).first;
  is_device_replaced =
      std::any_of(list.begin(), list.end(), std::mem_fn(&Observer::takes_devices_place));
}

}  // namespace

std::atomic<const std::vector<Observer*>*> observers{nullptr};
std::atomic<bool> is_device_replaced{false};

void attach(Observer& observer) { set_attached(&observer, true); }
void detach(Observer& observer) { set_attached(&observer, false); }

}  // namespace ascend::host
