#include "launcher/dispatcher/native_entry.h"

#include "launcher/dispatcher/override.h"

namespace ascend::launcher {
namespace {

struct NativeEntry {
  size_t count;
  Shortcut* shortcut;
  BoxedKernel ours, original;
};

// The dispatcher gives a plain function no context, so each entry has a function of its own.
std::array<NativeEntry, 4> native_entries;
size_t native_entry_count = 0;

void keep_first_argument(BoxedStack& stack, size_t count) {
  for (; count > 1; --count) {
    const BoxedValue& last = *--stack.end;
    if (last.tag == BoxedValue::kTensor) imports().delete_tensor(new void*(last.tensor));
  }
}

template <size_t kIndex>
void enter_natively(void*, const void* op, uint64_t keys, BoxedStack* stack) {
  const NativeEntry& entry = native_entries[kIndex];
  if (Override::are_suspended) return entry.original(op, keys, stack);
  if (!entry.shortcut->try_to_launch(stack->end - entry.count, entry.count)) {
    return entry.ours(op, keys, stack);
  }
  keep_first_argument(*stack, entry.count);
}

template <class Function>
Function* torch_function(const char* name) {
  const auto internals = py::module_::import("torch_ascend_ops._common.torch_internals");
  return reinterpret_cast<Function*>(internals.attr("torch_symbol")(name).cast<uintptr_t>());
}

// Room for a c10::KernelFunction or a torch::CppFunction. Zeros are their empty members.
struct alignas(16) TorchObject {
  BoxedKernel kernel{};
  void* rest[64]{};
};

// std::optional<c10::impl::CppSignature>, without a value.
struct NoSignature {
  void* type = nullptr;
  bool has_value = false;
};

// What `TORCH_LIBRARY_IMPL(...) { m.impl(name, makeFromBoxedFunction<function>()); }` does.
void register_for_good(const std::string& name, BoxedKernel::Function* function) {
  const auto open_library =
      torch_function<int32_t(const char*, const char*, const char*, uint32_t, void**)>(
          "aoti_torch_library_init_impl");
  const auto wrap = torch_function<void(TorchObject*, TorchObject*, NoSignature, void** schema)>(
      "_ZN5torch11CppFunctionC1EN3c1014KernelFunctionESt8optionalINS1_4impl12CppSignatureEESt10"
      "unique_ptrINS1_14FunctionSchemaESt14default_deleteIS8_EE");
  const auto add = torch_function<void*(void*, const char*, TorchObject*, int only_verifies)>(
      "_ZNR5torch7Library5_implEPKcONS_11CppFunctionENS_17_RegisterOrVerifyE");
  void *library = nullptr, *no_schema = nullptr;
  const std::string space = name.substr(0, name.find("::"));
  if (open_library(space.c_str(), "PrivateUse1", "torch_ascend_ops", 0, &library) != 0) {
    throw std::runtime_error("torch did not open a library for " + name);
  }
  TorchObject kernel{{nullptr, function}}, wrapped;
  wrap(&wrapped, &kernel, {}, &no_schema);
  add(library, name.c_str(), &wrapped, 0);
}

}  // namespace

void add_native_entry(const std::string& name, size_t count, py::object shortcut, py::handle ours,
                      py::handle original) {
  constexpr std::array kFunctions{enter_natively<0>, enter_natively<1>, enter_natively<2>,
                                  enter_natively<3>};
  if (native_entry_count == native_entries.size()) return;
  const size_t index = native_entry_count++;
  native_entries[index] = {count, shortcut.release().cast<Shortcut*>(), kernel_in(ours),
                           kernel_in(original)};
  register_for_good(name, kFunctions[index]);
}

}  // namespace ascend::launcher
