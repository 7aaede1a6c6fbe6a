// Tells `torch-ascend-ops run` of the operators that torch_npu sends to the CPU.
//
// torch_npu has no hook for that, and its warning goes straight to stderr, once for each operator.
// Loaded globally before torch, this library stands in front of two of torch's functions: each
// reports the call, then hands it on unchanged.
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

// at::native::cpu_fallback(const OperatorHandle&, Stack*, bool, DispatchKey)
#define CPU_FALLBACK                                                                   \
  "_ZN2at6native12cpu_fallbackERKN3c1014OperatorHandleEPSt6vectorINS1_6IValueESaIS6_E" \
  "EbNS1_11DispatchKeyE"
// c10::WarningHandler::process(const Warning&)
#define PROCESS_WARNING "_ZN3c1014WarningHandler7processERKNS_7WarningE"
// c10::Warning::msg()
#define WARNING_MESSAGE "_ZNK3c107Warning3msgB5cxx11Ev"

// A c10::OperatorHandle starts with a pointer to the operator's entry, which starts with its name.
struct OperatorHandle {
  struct Name {
    std::string name;
    std::string overload;
  } * entry;
};

namespace {

using Listener = void (*)(const char*);

Listener on_fallback = nullptr;
Listener on_warning = nullptr;

template <class Function>
Function* original(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  void* function = handle ? dlsym(handle, name) : nullptr;
  if (!function) {
    std::fprintf(stderr, "torch-ascend-ops run: %s does not export %s\n", library, name);
    std::abort();
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace

extern "C" void watch_fallbacks(Listener fallback, Listener warning) {
  on_fallback = fallback;
  on_warning = warning;
}

void cpu_fallback(const OperatorHandle&, void*, bool, uint16_t) asm(CPU_FALLBACK);
void cpu_fallback(const OperatorHandle& op, void* stack, bool error_on_views, uint16_t key) {
  static auto* const real = original<decltype(cpu_fallback)>("libtorch_cpu.so", CPU_FALLBACK);
  const auto& [name, overload] = *op.entry;
  if (on_fallback) on_fallback((overload.empty() ? name : name + '.' + overload).c_str());
  real(op, stack, error_on_views, key);
}

void process_warning(void*, const void*) asm(PROCESS_WARNING);
void process_warning(void* handler, const void* warning) {
  static auto* const real = original<decltype(process_warning)>("libc10.so", PROCESS_WARNING);
  static auto* const message =
      original<const std::string&(const void*)>("libc10.so", WARNING_MESSAGE);
  if (on_warning) on_warning(message(warning).c_str());
  real(handler, warning);
}
