// Address reservations with memory mapped into them, which torch_npu's expandable segments use.
// A handle stands for device or pinned memory, whose contents last only while it is mapped, or
// once it is shared with another process.
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "host/runtime/blocks.h"
#include "host/runtime/capacity.h"
#include "host/runtime/checking.h"
#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/shared_pages.h"
#include "host/runtime/streams.h"

using namespace ascend::host;

namespace {

struct Physical {
  size_t size;
  Block::Kind kind;
  int32_t device;
  void* mapped_at = nullptr;
  std::shared_ptr<SharedPages> shared = nullptr;
  // Then its bytes count against the exporter's device.
  bool is_imported = false;
};

std::mutex mutex;
// Never destroyed: torch_npu frees memory from its own static destructors.
auto& reservations = *new std::map<char*, size_t>;
auto& handles = *new std::map<aclrtDrvMemHandle, Physical>;
auto& mappings = *new std::map<void*, aclrtDrvMemHandle>;
uintptr_t last_handle = 0;

template <class Body>
aclError locked(const char* function, const Body& body) {
  return guarded(function, [&] {
    check_not_forked();
    std::lock_guard lock(mutex);
    body();
  });
}

Physical& live(aclrtDrvMemHandle handle) {
  const auto found = handles.find(handle);
  if (found == handles.end()) fail(ACL_ERROR_RT_PARAM_INVALID, handle, " is not a live handle");
  return found->second;
}

Physical& unmapped(aclrtDrvMemHandle handle) {
  Physical& physical = live(handle);
  if (physical.mapped_at) fail(ACL_ERROR_RT_PARAM_INVALID, "the handle is still mapped");
  return physical;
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
  return locked(__func__, [&] {
    if (wanted) fail(ACL_ERROR_API_NOT_SUPPORT, "the host runtime cannot reserve a given address");
    void*& reserved = result(pointer);
    reserved = map_pages(size, Block::kMapped, /*accessible=*/false);
    reservations[static_cast<char*>(reserved)] = size;
  });
}

aclError aclrtReleaseMemAddress(void* pointer) {
  if (is_forked()) return ACL_SUCCESS;
  return locked(__func__, [&] {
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
  return locked(__func__, [&] {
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
    if (!on_host) claim_bytes(device, size);
    made = reinterpret_cast<aclrtDrvMemHandle>(++last_handle);
    handles[made] = {size, on_host ? Block::kPinned : Block::kMapped, device};
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  if (is_forked()) return ACL_SUCCESS;
  return locked(__func__, [&] {
    const Physical& physical = unmapped(handle);
    if (physical.kind == Block::kMapped && !physical.is_imported) {
      return_bytes(physical.device, physical.size);
    }
    handles.erase(handle);
  });
}

aclError aclrtMapMem(void* pointer, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t) {
  return locked(__func__, [&] {
    Physical& physical = unmapped(handle);
    if (offset != 0 || size != physical.size) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "a handle must be mapped whole");
    }
    const char* reservation = reservation_holding(pointer, size);
    if (overlaps_block(pointer, size)) fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is in use");
    const Block block{size, physical.kind, physical.device, reservation};
    if (physical.shared) {
      const DeviceAccess access;
      add_block(physical.shared->map(pointer), block);
    } else {
      add_fresh_block(map_pages(size, physical.kind, /*accessible=*/true, pointer), block);
    }
    physical.mapped_at = pointer;
    mappings[pointer] = handle;
  });
}

aclError aclrtUnmapMem(void* pointer) {
  if (is_forked()) return ACL_SUCCESS;
  return guarded(__func__, [&] {
    if (const auto block = block_holding(pointer, 1)) wait_for_users_of(pointer, block->size);
    std::lock_guard lock(mutex);
    const auto mapping = mappings.extract(pointer);
    if (!mapping) fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not the start of a mapping");
    Physical& physical = handles.at(mapping.mapped());
    const Block block = remove_block(pointer, physical.kind);
    physical.mapped_at = nullptr;
    map_pages(block.size, Block::kMapped, /*accessible=*/false, pointer);
  });
}

aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType, uint64_t,
                                         uint64_t* shareable) {
  return guarded(__func__, [&] {
    uint64_t& id = result(shareable);
    std::unique_lock lock(mutex);
    Physical physical = live(handle);
    if (!physical.shared) {
      // A launch that we wait for may need the lock.
      lock.unlock();
      physical.shared = std::make_shared<SharedPages>(physical.size);
      if (physical.mapped_at) physical.shared->replace(physical.mapped_at);
      lock.lock();
      live(handle).shared = physical.shared;
    }
    id = static_cast<uint64_t>(physical.shared->id());
  });
}

aclError aclrtMemImportFromShareableHandle(uint64_t shareable, int32_t device,
                                           aclrtDrvMemHandle* handle) {
  return locked(__func__, [&] {
    aclrtDrvMemHandle& made = result(handle);
    const auto pages = std::make_shared<SharedPages>(SharedPages::Id{shareable});
    made = reinterpret_cast<aclrtDrvMemHandle>(++last_handle);
    handles[made] = {pages->size(), Block::kMapped, existing_device(device), nullptr, pages, true};
  });
}
