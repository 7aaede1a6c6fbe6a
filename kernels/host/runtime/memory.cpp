#include "host/runtime/memory.h"

#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "common/parallel.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/streams.h"

namespace ascend::host {
namespace {

constexpr int32_t kPinnedHost = -1;
constexpr size_t kDeviceBytes = size_t{64} << 30;
constexpr int64_t kCopyGrain = 1 << 19;

class Allocations {
 public:
  void* allocate(size_t size, int32_t owner) {
    if (size == 0) fail(ACL_ERROR_INVALID_PARAM, "the size is 0");
    std::unique_lock lock(mutex_);
    if (owner != kPinnedHost && size > kDeviceBytes - used_[owner]) {
      fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "device ", owner, " has no room for ", size, " bytes");
    }
    void* pointer = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pointer == MAP_FAILED) {
      fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system has no room for ", size, " bytes");
    }
    madvise(pointer, size, MADV_HUGEPAGE);
    blocks_[reinterpret_cast<uintptr_t>(pointer)] = {size, owner};
    used_[owner] += size;
    return pointer;
  }

  void release(void* pointer, bool pinned) {
    std::unique_lock lock(mutex_);
    const auto found = blocks_.find(reinterpret_cast<uintptr_t>(pointer));
    if (found == blocks_.end() || (found->second.owner == kPinnedHost) != pinned) {
      fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not a live allocation of this kind");
    }
    const Block block = found->second;
    used_[block.owner] -= block.size;
    blocks_.erase(found);
    lock.unlock();
    munmap(pointer, block.size);
  }

  std::optional<int32_t> owner(const void* pointer, size_t size) const {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    std::shared_lock lock(mutex_);
    auto after = blocks_.upper_bound(address);
    if (after == blocks_.begin()) return std::nullopt;
    const auto& [start, block] = *--after;
    const size_t offset = address - start;
    if (offset >= block.size || size > block.size - offset) return std::nullopt;
    return block.owner;
  }

  size_t used(int32_t device) {
    std::unique_lock lock(mutex_);
    return used_[device];
  }

 private:
  struct Block {
    size_t size;
    int32_t owner;
  };
  mutable std::shared_mutex mutex_;
  std::map<uintptr_t, Block> blocks_;
  std::map<int32_t, size_t> used_;
};

// Never destroyed: torch_npu frees memory from its own static destructors.
Allocations& allocations = *new Allocations;

void check_side(const char* side, const void* pointer, size_t size, bool on_device) {
  if (!pointer) fail(ACL_ERROR_INVALID_PARAM, "the ", side, " is NULL");
  if (on_device && !device_holding(pointer, size)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the ", side, " (", size, " bytes at ", pointer,
         ") is not inside a live device allocation");
  }
  if (!on_device && device_holding(pointer, 1)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the ", side, " is device memory, but should be the host's");
  }
}

void check_capacity(size_t capacity, size_t size) {
  if (size > capacity) fail(ACL_ERROR_RT_PARAM_INVALID, size, " bytes do not fit in ", capacity);
}

void copy(void* to, size_t capacity, const void* from, size_t size, aclrtMemcpyKind kind) {
  if (size == 0) return;
  check_capacity(capacity, size);
  bool to_device = kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_DEVICE_TO_HOST;
  bool from_device = kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_HOST_TO_DEVICE;
  if (kind == ACL_MEMCPY_DEFAULT) {
    to_device = device_holding(to, 1).has_value();
    from_device = device_holding(from, 1).has_value();
  }
  check_side("destination", to, size, to_device);
  check_side("source", from, size, from_device);
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  const bool overlap = target < source + size && source < target + size;
  parallel_for(size, overlap ? size : kCopyGrain, [=](int64_t begin, int64_t end) {
    std::memmove(target + begin, source + begin, end - begin);
  });
}

void set(void* to, size_t capacity, int32_t value, size_t size) {
  if (size == 0) return;
  check_capacity(capacity, size);
  if (!allocations.owner(to, size)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, size, " bytes at ", to, " are not inside a live allocation");
  }
  std::memset(to, value, size);
}

}  // namespace

std::optional<int32_t> device_holding(const void* pointer, size_t size) {
  const auto owner = allocations.owner(pointer, size);
  return owner == kPinnedHost ? std::nullopt : owner;
}

}  // namespace ascend::host

using namespace ascend::host;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
  return guarded(__func__, [&] {
    void*& allocated = result(pointer);
    allocated = allocations.allocate(size, current_device());
  });
}

aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, size, policy);
}

aclError aclrtFree(void* pointer) {
  return guarded(__func__, [&] { allocations.release(pointer, /*pinned=*/false); });
}

aclError aclrtMallocHost(void** pointer, size_t size) {
  return guarded(__func__, [&] {
    void*& allocated = result(pointer);
    allocated = allocations.allocate(size, kPinnedHost);
  });
}

aclError aclrtFreeHost(void* pointer) {
  return guarded(__func__, [&] { allocations.release(pointer, /*pinned=*/true); });
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* available, size_t* total) {
  return guarded(__func__, [&] {
    result(total) = kDeviceBytes;
    result(available) = kDeviceBytes - allocations.used(current_device());
  });
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t size,
                     aclrtMemcpyKind kind) {
  return guarded(__func__, [&] { copy(to, capacity, from, size, kind); });
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t size,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    copy(to, capacity, from, size, kind);
  });
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t size) {
  return guarded(__func__, [&] { set(to, capacity, value, size); });
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t size,
                          aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    set(to, capacity, value, size);
  });
}
