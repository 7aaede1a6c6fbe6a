// Address reservations with memory mapped into them, which torch_npu's expandable segments use.
// A handle stands for device or pinned memory, which lasts until it is both freed and unmapped.
// Its pages are private, and so can be huge, until a second mapping or another process needs them.
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/memory/capacity.h"
#include "host/runtime/memory/checking.h"
#include "host/runtime/memory/shared_pages.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

namespace {

struct Physical {
  Physical(size_t size, Block::Kind kind, int32_t device)
      : size(size), kind(kind), device(device) {}
  Physical(const Physical&) = delete;
  ~Physical() {
    if (parked_at) munmap(parked_at, size);
    if (is_claimed) return_bytes(device, size);
  }

  const size_t size;
  const Block::Kind kind;
  const int32_t device;
  // Pinned bytes count against no device, and imported ones against the exporter's.
  bool is_claimed = false;
  // Where the contents are. At most one of the three is set.
  void* mapped_at = nullptr;
  void* parked_at = nullptr;
  std::shared_ptr<SharedPages> shared;
};

std::mutex mutex;
// Never destroyed: torch_npu frees memory from its own static destructors.
auto& reservations = *new std::map<char*, size_t>;
auto& handles = *new std::map<aclrtDrvMemHandle, std::shared_ptr<Physical>>;
auto& mappings = *new std::map<void*, std::shared_ptr<Physical>>;
uintptr_t last_handle = 0;

template <class Body>
aclError locked(const char* function, const Body& body) {
  return guarded(function, [&] {
    check_not_forked();
    std::unique_lock lock(mutex);
    body(lock);
  });
}

std::shared_ptr<Physical> live(aclrtDrvMemHandle handle) {
  const auto found = handles.find(handle);
  if (found == handles.end()) fail(ACL_ERROR_RT_PARAM_INVALID, handle, " is not a live handle");
  return found->second;
}

aclrtDrvMemHandle new_handle(std::shared_ptr<Physical> physical) {
  const auto handle = reinterpret_cast<aclrtDrvMemHandle>(++last_handle);
  handles[handle] = std::move(physical);
  return handle;
}

// Both ranges stay mapped, or another thread's mmap could land inside a reservation.
void move_pages(void* from, void* to, size_t size) {
  // MREMAP_DONTUNMAP, which Linux has from 5.7.
  constexpr int kFlags = MREMAP_MAYMOVE | MREMAP_FIXED | 4;
  if (mremap(from, size, size, kFlags, to) == MAP_FAILED) std::memcpy(to, from, size);
}

void unpark(Physical& physical, void* to) {
  move_pages(physical.parked_at, to, physical.size);
  munmap(std::exchange(physical.parked_at, nullptr), physical.size);
}

void share(Physical& physical, std::unique_lock<std::mutex>& lock) {
  if (physical.shared) return;
  const auto pages = std::make_shared<SharedPages>(physical.size);
  if (void* start = physical.mapped_at) {
    // A launch that we wait for may need the lock.
    lock.unlock();
    pages->replace(start);
    lock.lock();
  } else if (physical.parked_at) {
    pages->fill(physical.parked_at);
    munmap(physical.parked_at, physical.size);
  }
  physical.mapped_at = physical.parked_at = nullptr;
  physical.shared = pages;
}

char* reservation_holding(void* pointer, size_t size) {
  char* address = static_cast<char*>(pointer);
  if (auto next = reservations.upper_bound(address); next != reservations.begin()) {
    const auto [start, reserved] = *--next;
    const size_t offset = address - start;
    if (offset < reserved && size <= reserved - offset) return start;
  }
  fail(ACL_ERROR_RT_PARAM_INVALID, size, " bytes at ", pointer, " are not inside a reservation");
}

}  // namespace

aclError aclrtReserveMemAddress(void** pointer, size_t size, size_t, void* wanted, uint64_t) {
  return locked(__func__, [&](auto&) {
    if (wanted) fail(ACL_ERROR_API_NOT_SUPPORT, "the host runtime cannot reserve a given address");
    void*& reserved = result(pointer);
    reserved = map_pages(size, Block::kMapped, /*accessible=*/false);
    reservations[static_cast<char*>(reserved)] = size;
  });
}

aclError aclrtReleaseMemAddress(void* pointer) {
  if (is_forked()) return ACL_SUCCESS;
  return locked(__func__, [&](auto&) {
    const auto found = reservations.find(static_cast<char*>(pointer));
    if (found == reservations.end() || overlaps_block(pointer, found->second)) {
      fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not an empty reservation");
    }
    munmap(pointer, found->second);
    reservations.erase(found);
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* properties, uint64_t) {
  return locked(__func__, [&](auto&) {
    aclrtDrvMemHandle& made = result(handle);
    if (!properties) fail(ACL_ERROR_INVALID_PARAM, "the properties are NULL");
    const bool on_host = properties->location.type == ACL_MEM_LOCATION_TYPE_HOST;
    if (!on_host && properties->location.type != ACL_MEM_LOCATION_TYPE_DEVICE) {
      fail(ACL_ERROR_INVALID_PARAM, "the location must be a device or the host");
    }
    if (size == 0 || size % sysconf(_SC_PAGESIZE)) {
      fail(ACL_ERROR_INVALID_PARAM, size, " bytes are not a whole number of pages");
    }
    const int32_t device = on_host ? current_device() : existing_device(properties->location.id);
    const auto physical =
        std::make_shared<Physical>(size, on_host ? Block::kPinned : Block::kMapped, device);
    if (!on_host) claim_bytes(device, size);
    physical->is_claimed = !on_host;
    made = new_handle(physical);
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  if (is_forked()) return ACL_SUCCESS;
  return locked(__func__, [&](auto&) {
    live(handle);
    handles.erase(handle);
  });
}

aclError aclrtMapMem(void* pointer, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t) {
  return locked(__func__, [&](auto& lock) {
    const auto physical = live(handle);
    if (offset != 0 || size != physical->size) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "a handle must be mapped whole");
    }
    if (physical->mapped_at) share(*physical, lock);
    const char* reservation = reservation_holding(pointer, size);
    if (overlaps_block(pointer, size)) fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is in use");
    const Block block{size, physical->kind, physical->device, reservation};
    const DeviceAccess access;
    if (physical->shared) {
      add_block(physical->shared->map(pointer), block);
    } else {
      physical->mapped_at = map_pages(size, block.kind, /*accessible=*/true, pointer);
      if (physical->parked_at) {
        unpark(*physical, pointer);
        add_block(pointer, block);
      } else {
        add_fresh_block(pointer, block);
      }
    }
    mappings[pointer] = physical;
  });
}

aclError aclrtUnmapMem(void* pointer) {
  if (is_forked()) return ACL_SUCCESS;
  return guarded(__func__, [&] {
    if (const auto block = block_holding(pointer, 1)) wait_for_users_of(pointer, block->size);
    std::lock_guard lock(mutex);
    const auto mapping = mappings.find(pointer);
    if (mapping == mappings.end()) {
      fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not the start of a mapping");
    }
    Physical& physical = *mapping->second;
    const DeviceAccess access;
    if (!physical.shared) {
      physical.parked_at = map_pages(physical.size, physical.kind);
      move_pages(std::exchange(physical.mapped_at, nullptr), physical.parked_at, physical.size);
    }
    remove_block(pointer, physical.kind);
    map_pages(physical.size, Block::kMapped, /*accessible=*/false, pointer);
    mappings.erase(mapping);
  });
}

aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType, uint64_t,
                                         uint64_t* shareable) {
  return locked(__func__, [&](auto& lock) {
    uint64_t& id = result(shareable);
    const auto physical = live(handle);
    share(*physical, lock);
    id = static_cast<uint64_t>(physical->shared->id());
  });
}

aclError aclrtMemImportFromShareableHandle(uint64_t shareable, int32_t device,
                                           aclrtDrvMemHandle* handle) {
  return locked(__func__, [&](auto&) {
    aclrtDrvMemHandle& made = result(handle);
    const auto pages = std::make_shared<SharedPages>(SharedPages::Id{shareable});
    const auto physical =
        std::make_shared<Physical>(pages->size(), Block::kMapped, existing_device(device));
    physical->shared = pages;
    made = new_handle(physical);
  });
}
