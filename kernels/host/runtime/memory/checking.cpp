#include "host/runtime/memory/checking.h"

#include <sys/mman.h>

#include <cstring>
#include <mutex>

#include "host/runtime/devices.h"

namespace ascend::host {
namespace {

std::mutex mutex;
int64_t accesses = 0;

bool is_checking() {
  static const bool answer = setting("TORCH_ASCEND_OPS_CHECK", "0") == "1";
  return answer;
}

void protect_device_memory(int protection) {
  for_each_block([=](void* start, const Block& block) {
    if (block.kind != Block::kPinned) mprotect(start, block.size, protection);
  });
}

}  // namespace

DeviceAccess::DeviceAccess() {
  if (!is_checking()) return;
  std::lock_guard lock(mutex);
  if (accesses++ == 0) protect_device_memory(PROT_READ | PROT_WRITE);
}

DeviceAccess::~DeviceAccess() {
  if (!is_checking()) return;
  std::lock_guard lock(mutex);
  if (--accesses == 0) protect_device_memory(PROT_NONE);
}

void add_fresh_block(void* start, const Block& block) {
  const DeviceAccess access;
  if (is_checking() && block.kind != Block::kPinned) std::memset(start, 0xff, block.size);
  add_block(start, block);
}

}  // namespace ascend::host
