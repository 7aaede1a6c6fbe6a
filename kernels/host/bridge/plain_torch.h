// `plain_torch` of torch_ascend_ops/host/_plain_torch.py, for phase 2. Entering torch's guards from
// Python would take longer than a small kernel does.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace ascend::bridge {

class PlainTorch {
 public:
  struct KeySets {
    uint64_t included, excluded;
  };

  explicit PlainTorch(KeySets plain) {
    static const auto force_keys = find<void(KeySets)>(
        "_ZN3c104impl33_force_tls_local_dispatch_key_setENS0_19LocalDispatchKeySetE");
    force_keys(plain);
    set_torch_function(kAllDisabled);
  }
  PlainTorch(const PlainTorch&) = delete;
  ~PlainTorch() {
    *keys_of_thread() = keys_;
    set_torch_function(torch_function_);
  }

 private:
  // Of at::impl::TorchFunctionDisabledState.
  static constexpr int kAllDisabled = 2;

  template <class T>
  static T* find(const char* name) {
    static void* const torch = dlopen("libtorch_cpu.so", RTLD_NOW | RTLD_NOLOAD);
    if (void* found = torch ? dlsym(torch, name) : nullptr) return reinterpret_cast<T*>(found);
    throw std::runtime_error(std::string("this version of torch lacks ") + name);
  }

  static KeySets* keys_of_thread() {
    thread_local auto* const keys = find<KeySets>("_ZN3c104impl26raw_local_dispatch_key_setE");
    return keys;
  }

  static int get_torch_function() {
    static const auto get =
        find<int()>("_ZN2at4impl22PythonTorchFunctionTLS18get_disabled_stateEv");
    return get();
  }

  static void set_torch_function(int state) {
    static const auto set = find<void(int)>(
        "_ZN2at4impl22PythonTorchFunctionTLS18set_disabled_stateENS0_"
        "26TorchFunctionDisabledStateE");
    set(state);
  }

  const KeySets keys_ = *keys_of_thread();
  const int torch_function_ = get_torch_function();
};

}  // namespace ascend::bridge
