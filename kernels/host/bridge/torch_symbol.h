// Finds torch's functions by name, since nothing here links to torch.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace ascend::bridge {

template <class T>
T* torch_symbol(const char* name) {
  static void* const torch = dlopen("libtorch_cpu.so", RTLD_NOW | RTLD_NOLOAD);
  if (void* found = torch ? dlsym(torch, name) : nullptr) return reinterpret_cast<T*>(found);
  throw std::runtime_error(std::string("this version of torch lacks ") + name);
}

}  // namespace ascend::bridge
