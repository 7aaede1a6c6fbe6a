#include "host/aclnn/repetition.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "host/aclnn/executor_state.h"
#include "host/aclnn/signature.h"

namespace ascend::host {
namespace {

// A new key evicts the one at its place.
std::atomic<uint64_t> cached_keys[1 << 12];
thread_local bool uses_threads_key = false;

std::atomic<uint64_t>& place_of(uint64_t key) { return cached_keys[key % std::size(cached_keys)]; }

// The operators that CANN builds from Ascend C, and whose arrays are inputs.
bool counts_arrays(std::string_view name) {
  return name.rfind("aclnnIncreFlashAttention", 0) == 0 ||
         name.rfind("aclnnFusedInferAttentionScore", 0) == 0;
}

// Users' own kernels, whose names end so, are Ascend C on a card.
bool is_ascend_c(std::string_view name) {
  return counts_arrays(name) || name.find(": host_kernel") != std::string_view::npos;
}

void move_by_index(const Call& call, size_t index, void* storage) {
  size_t position = 0;
  bool is_present = false;
  for (const Argument& argument : call.arguments) {
    argument.for_each_tensor([&](aclTensor* tensor) {
      if (position++ == index && tensor) tensor->storage = storage, is_present = true;
    });
    const auto* array = std::get_if<const aclIntArray*>(&argument.value());
    if (array && counts_arrays(call.name) && position++ == index) is_present = *array;
  }
  if (!is_present) fail(ACLNN_ERR_PARAM_INVALID, "index ", index, " is absent or out of range");
}

void move_by_descriptor(const aclOpExecutor& executor, const aclTensor* moved, void* storage) {
  aclTensor* const* given = executor.given.begin();
  executor.call->for_each_tensor([&](aclTensor& tensor, bool) {
    if (*given++ == moved) tensor.storage = storage;
  });
}

// Launches that are still held keep the addresses that they were made with.
void stop_sharing_call(aclOpExecutor& executor) {
  if (executor.call.use_count() == 1) return;
  const Call& call = *executor.call;
  executor.call = std::make_shared<CheckedCall>(call, executor.prepare, signature_of(call));
}

}  // namespace

void look_up_in_cache(aclOpExecutor& executor, const std::string& signature) {
  if (uses_threads_key) return;
  // CANN has a cache for each thread, and its key has the offsets too.
  uint64_t key = std::hash<std::string>{}(signature) ^
                 std::hash<std::thread::id>{}(std::this_thread::get_id());
  executor.call->for_each_tensor([&](aclTensor& tensor, bool) { key = key * 31 + tensor.offset; });
  executor.cache_key = key;
  executor.came_from_cache = place_of(key).load(std::memory_order_relaxed) == key;
}

void add_to_cache(const aclOpExecutor& executor) {
  if (!executor.cache_key || executor.repeats) return;
  place_of(executor.cache_key).store(executor.cache_key, std::memory_order_relaxed);
}

}  // namespace ascend::host

using namespace ascend::host;

extern "C" void InitPTACacheThreadLocal() { uses_threads_key = true; }
extern "C" void UnInitPTACacheThreadLocal() { uses_threads_key = false; }

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return guarded(__func__, [&] {
    if (!executor) fail(ACLNN_ERR_INNER_NULLPTR, "the executor is NULL");
    if (!executor->call->work.repeatable) fail(ACLNN_ERR_INNER, "this plan cannot be repeated");
    if (executor->came_from_cache && !is_ascend_c(executor->call->name)) {
      fail(ACLNN_ERR_INNER,
           "the same call has run before, so this executor comes from the cache and cannot be "
           "repeated. Run phase 1 between InitPTACacheThreadLocal and UnInitPTACacheThreadLocal");
    }
    executor->repeats = true;
  });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                             void* storage) {
  return guarded(__func__, [&] {
    if (!executor || !tensor) fail(ACLNN_ERR_INNER_NULLPTR, "an argument is NULL");
    tensor->storage = storage;
    stop_sharing_call(*executor);
    if (is_ascend_c(executor->call->name)) return move_by_index(*executor->call, index, storage);
    move_by_descriptor(*executor, tensor, storage);
  });
}
