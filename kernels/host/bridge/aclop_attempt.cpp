#include "host/bridge/aclop_attempt.h"

#include <dlfcn.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace ascend::bridge {
namespace {

// A member of at_npu::native::OpCommand. torch_npu's operators refuse to make one on Ascend950.
template <class... Parameters>
auto member(const std::string& mangled) {
  const std::string name = "_ZN6at_npu6native9OpCommand" + mangled;
  void* library = dlopen("libtorch_npu.so", RTLD_NOW | RTLD_NOLOAD);
  void* function = library ? dlsym(library, name.c_str()) : nullptr;
  if (!function) throw std::runtime_error("torch_npu does not export " + name);
  return reinterpret_cast<void (*)(void*, Parameters...)>(function);
}

}  // namespace

void attempt_aclop() {
  const auto construct = member("C1Ev");
  const auto set_name =
      member<const std::string&>("4NameERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE");
  const auto run = member("3RunEv");
  // Several times an OpCommand's size. One without tensors owns nothing, so needs no destructor.
  alignas(std::max_align_t) char command[1 << 14];
  construct(command);
  set_name(command, "Nothing");
  try {
    run(command);
  } catch (const std::exception&) {
  }
}

}  // namespace ascend::bridge
