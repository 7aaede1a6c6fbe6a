// `plain_torch` of torch_ascend_ops/host/dispatch/plain_torch.py, for phase 2. Entering torch's
// guards from Python would take longer than a small kernel does.
#pragma once

#include <cstdint>

#include "host/bridge/torch_symbol.h"

namespace ascend::bridge {

class PlainTorch {
 public:
  struct KeySets {
    uint64_t included, excluded;
  };

  explicit PlainTorch(KeySets plain) {
    static const auto force_keys = torch_symbol<void(KeySets)>(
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

  static KeySets* keys_of_thread() {
    thread_local auto* const keys =
        torch_symbol<KeySets>("_ZN3c104impl26raw_local_dispatch_key_setE");
    return keys;
  }

  static int get_torch_function() {
    static const auto get =
        torch_symbol<int()>("_ZN2at4impl22PythonTorchFunctionTLS18get_disabled_stateEv");
    return get();
  }

  static void set_torch_function(int state) {
    static const auto set = torch_symbol<void(int)>(
        "_ZN2at4impl22PythonTorchFunctionTLS18set_disabled_stateENS0_"
        "26TorchFunctionDisabledStateE");
    set(state);
  }

  const KeySets keys_ = *keys_of_thread();
  const int torch_function_ = get_torch_function();
};

}  // namespace ascend::bridge
