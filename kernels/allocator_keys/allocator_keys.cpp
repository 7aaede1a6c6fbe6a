// See _torch_ascend_ops_boot/allocator_keys.py.
#include <dlfcn.h>

#include <string>
#include <unordered_set>

namespace {

using Keys = std::unordered_set<std::string>;

// c10::CachingAllocator::AcceleratorAllocatorConfig::getMutableKeys()
#define GET_KEYS "N3c1016CachingAllocator26AcceleratorAllocatorConfig14getMutableKeysB5cxx11Ev"

Keys* find_keys(void* c10) {
  if (void* getter = dlsym(c10, "_Z" GET_KEYS)) return &reinterpret_cast<Keys& (*)()>(getter)();
  // Where that function is inline, only its static variable is exported, with its guard.
  const auto* constructed = static_cast<const char*>(dlsym(c10, "_ZGVZ" GET_KEYS "E4keysB5cxx11"));
  if (!constructed || !*constructed) return nullptr;
  return static_cast<Keys*>(dlsym(c10, "_ZZ" GET_KEYS "E4keysB5cxx11"));
}

}  // namespace

extern "C" void forget_cuda_allocator_keys(const char* c10_path) {
  void* c10 = dlopen(c10_path, RTLD_NOW | RTLD_NOLOAD);
  if (Keys* keys = c10 ? find_keys(c10) : nullptr) {
    keys->erase("pinned_reserve_segment_size_mb");
    keys->erase("per_process_memory_fraction");
  }
}
