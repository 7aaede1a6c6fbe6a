// Host memory that is registered with a device, and the question of where a pointer points.
#include <unistd.h>

#include <map>
#include <mutex>

#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/memory/checking.h"

using namespace ascend::host;

namespace {

struct Registration {
  size_t size;
  // Whether kernels may use it, as they use device memory.
  bool is_mapped;
};

std::mutex mutex;
// Never destroyed: torch_npu frees memory from its own static destructors.
auto& registrations = *new std::map<const char*, Registration>;

bool overlaps_registration(const void* pointer, size_t size) {
  const auto* address = static_cast<const char*>(pointer);
  const auto next = registrations.lower_bound(address + size);
  if (next == registrations.begin()) return false;
  const auto& [start, registration] = *std::prev(next);
  return start + registration.size > address;
}

void check_unregistered(const void* pointer, size_t size) {
  if (!pointer || size == 0) fail(ACL_ERROR_INVALID_PARAM, "the memory is NULL or empty");
  if (const auto block = block_holding(pointer, 1); block && block->kind != Block::kPinned) {
    fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not host memory");
  }
  if (overlaps_registration(pointer, size)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is already registered");
  }
}

void change_kind(void* start, Block::Kind from, Block::Kind to) {
  // So that the checking mode does not leave the host's pages locked.
  const DeviceAccess access;
  Block block = remove_block(start, from);
  block.kind = to;
  add_block(start, block);
}

}  // namespace

aclError aclrtHostRegister(void* pointer, uint64_t size, aclrtHostRegisterType type,
                           void** on_device) {
  return guarded(__func__, [&] {
    void*& mapped = result(on_device);
    std::lock_guard lock(mutex);
    check_unregistered(pointer, size);
    const auto block = block_holding(pointer, size);
    if (type != ACL_HOST_REGISTER_MAPPED || !block || block->reservation || block->size != size) {
      fail(ACL_ERROR_API_NOT_SUPPORT, "the host runtime maps only a whole aclrtMallocHost block");
    }
    change_kind(pointer, Block::kPinned, Block::kMapped);
    registrations[static_cast<char*>(pointer)] = {size, /*is_mapped=*/true};
    mapped = pointer;
  });
}

aclError aclrtHostRegisterV2(void* pointer, uint64_t size, uint32_t) {
  return guarded(__func__, [&] {
    std::lock_guard lock(mutex);
    check_unregistered(pointer, size);
    registrations[static_cast<char*>(pointer)] = {size, /*is_mapped=*/false};
  });
}

aclError aclrtHostUnregister(void* pointer) {
  if (is_forked()) return ACL_SUCCESS;
  return guarded(__func__, [&] {
    std::lock_guard lock(mutex);
    const auto removed = registrations.extract(static_cast<char*>(pointer));
    if (!removed) fail(ACL_ERROR_RT_PARAM_INVALID, pointer, " is not registered");
    if (removed.mapped().is_mapped) change_kind(pointer, Block::kMapped, Block::kPinned);
  });
}

aclError aclrtPointerGetAttributes(const void* pointer, aclrtPtrAttributes* attributes) {
  return guarded(__func__, [&] {
    const auto page_size = static_cast<uint32_t>(sysconf(_SC_PAGESIZE));
    result(attributes) = {{0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}, page_size, {}};
    // A DataLoader's worker may ask whether a tensor is pinned.
    if (is_forked()) return;
    const auto block = block_holding(pointer, 1);
    std::lock_guard lock(mutex);
    if (block && block->kind != Block::kPinned) {
      attributes->location = {static_cast<uint32_t>(block->device), ACL_MEM_LOCATION_TYPE_DEVICE};
    } else if (block || overlaps_registration(pointer, 1)) {
      attributes->location.type = ACL_MEM_LOCATION_TYPE_HOST;
    }
  });
}
