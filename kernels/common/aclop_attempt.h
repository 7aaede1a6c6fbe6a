// torch_npu prepares for aclop operators only as it runs its first, and exports no other way in.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace ascend {

// A member of at_npu::native::OpCommand. torch_npu's operators refuse to make one on Ascend950.
template <class... Parameters>
auto op_command_member(const std::string& mangled) {
  const std::string name = "_ZN6at_npu6native9OpCommand" + mangled;
  void* library = dlopen("libtorch_npu.so", RTLD_NOW | RTLD_NOLOAD);
  void* function = library ? dlsym(library, name.c_str()) : nullptr;
  if (!function) throw std::runtime_error("torch_npu does not export " + name);
  return reinterpret_cast<void (*)(void*, Parameters...)>(function);
}

// Has torch_npu try an aclop operator with no name, on any SoC, and returns its complaint.
// The caller must not hold the GIL, nor be on a stream with a queue, which the failure would stop.
inline std::string attempt_aclop() {
  const auto construct = op_command_member("C1Ev");
  const auto set_name = op_command_member<const std::string&>(
      "4NameERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE");
  const auto run = op_command_member("3RunEv");
  // Several times an OpCommand's size. One without tensors owns nothing, so needs no destructor.
  alignas(std::max_align_t) char command[1 << 14];
  construct(command);
  set_name(command, "");
  try {
    run(command);
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

}  // namespace ascend
