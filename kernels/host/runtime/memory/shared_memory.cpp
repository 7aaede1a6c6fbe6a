// Allocations that one process exports under a key, and others import: torch.multiprocessing's way
// to send a tensor.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/memory/checking.h"
#include "host/runtime/memory/shared_memory.h"
#include "host/runtime/memory/shared_pages.h"
#include "host/runtime/streams/streams.h"

namespace ascend::host {
namespace {

std::mutex mutex;
// Never destroyed: torch_npu frees memory from its own static destructors.
auto& exported = *new std::map<void*, std::shared_ptr<SharedPages>>;
auto& imported = *new std::multimap<SharedPages::Id, void*>;

SharedPages::Id id_in(const char* key) {
  if (!key) fail(ACL_ERROR_INVALID_PARAM, "the key is NULL");
  return SharedPages::Id{std::strtoull(key, nullptr, 10)};
}

SharedPages::Id export_block(void* start, size_t size) {
  const auto block = block_holding(start, size);
  if (!block || block->kind != Block::kDevice || block->size != size) {
    fail(ACL_ERROR_RT_PARAM_INVALID, size, " bytes at ", start, " are not a device allocation");
  }
  if (std::lock_guard lock(mutex); exported.count(start)) return exported.at(start)->id();
  const auto pages = std::make_shared<SharedPages>(size);
  pages->replace(start);
  std::lock_guard lock(mutex);
  exported[start] = pages;
  return pages->id();
}

void* import_block(SharedPages::Id id) {
  const int32_t device = current_device();
  const SharedPages pages(id);
  const DeviceAccess access;
  void* start = pages.map();
  add_block(start, {pages.size(), Block::kMapped, device});
  std::lock_guard lock(mutex);
  imported.emplace(id, start);
  return start;
}

void close_key(SharedPages::Id id) {
  std::unique_lock lock(mutex);
  if (const auto mapping = imported.extract(id)) {
    lock.unlock();
    void* start = mapping.mapped();
    wait_for_users_of(start, block_holding(start, 1).value().size);
    munmap(start, remove_block(start, Block::kMapped).size);
    return;
  }
  // The pages stay until they are freed, so that a second export does not part them from importers.
  const auto has_id = [&](const auto& entry) { return entry.second->id() == id; };
  if (std::none_of(exported.begin(), exported.end(), has_id)) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "the key is not open");
  }
}

}  // namespace

void stop_sharing(void* start) {
  std::lock_guard lock(mutex);
  exported.erase(start);
}

}  // namespace ascend::host

using namespace ascend::host;

aclError aclrtIpcMemGetExportKey(void* pointer, size_t size, char* key, size_t capacity, uint64_t) {
  return guarded(__func__, [&] {
    char& first = result(key);
    const auto text = std::to_string(static_cast<uint64_t>(export_block(pointer, size)));
    if (text.size() >= capacity) fail(ACL_ERROR_INVALID_PARAM, "the key's buffer is too small");
    // It fills the rest with zeros, since torch_npu compares whole buffers.
    std::strncpy(&first, text.c_str(), capacity);
  });
}

aclError aclrtIpcMemImportByKey(void** pointer, const char* key, uint64_t) {
  return guarded(__func__, [&] {
    void*& start = result(pointer);
    start = import_block(id_in(key));
  });
}

aclError aclrtIpcMemClose(const char* key) {
  if (is_forked()) return ACL_SUCCESS;
  return guarded(__func__, [&] { close_key(id_in(key)); });
}
