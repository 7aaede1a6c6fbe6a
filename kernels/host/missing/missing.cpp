// Every aclnn operator that torch_npu names, as a function that fails with its name, until a user's
// `host_kernel` takes its place.
//
// This is built as libaclnn_ops_infer.so, which torch_npu searches after libopapi.so, so a real
// kernel always wins. Without it, a missing kernel would send torch_npu down its aclop path, and
// the error would name an operator that the user cannot look up.
#include <cstdint>

#include "host/runtime/error.h"
#include "host/runtime/observer.h"

// aclnn.h declares these, but also one of the operators with its real prototype.
struct aclOpExecutor;
extern "C" int ascendHostPlan(const char* name, const void* arguments, size_t count, uint64_t* size,
                              aclOpExecutor** executor);
extern "C" int ascendHostExecute(const char* name, void* workspace, uint64_t size,
                                 aclOpExecutor* executor, aclrtStream stream);

using namespace ascend::host;

namespace {

// The prototype is unknown here, so in a dry run the caller keeps the workspace size and the
// executor that it began with: 0 and NULL.
__attribute__((noinline)) int missing(const char* name) {
  if (is_device_replaced) return guarded(name, [&] { tell(&Observer::kernel_missing, name); });
  // A call without arguments fails, and Python words the error.
  uint64_t size;
  aclOpExecutor* executor;
  return ascendHostPlan(name, nullptr, 0, &size, &executor);
}

__attribute__((noinline)) int phase_two(void* workspace, uint64_t size, aclOpExecutor* executor,
                                        aclrtStream stream, const char* name) {
  if (!executor && is_device_replaced) return 0;
  return ascendHostExecute(name, workspace, size, executor, stream);
}

}  // namespace

// torch_npu keeps the address that it first finds, so phase 1 is a jump through a pointer that
// host/dispatch/gaps.py can change. Only assembly can pass on arguments whose types it does not
// know.
#if defined(__x86_64__)
#define JUMP_THROUGH(pointer) "endbr64; jmp *" pointer "(%rip)"
#elif defined(__aarch64__)
#define JUMP_THROUGH(pointer) \
  "hint 34\n adrp x16, " pointer "\n ldr x16, [x16, :lo12:" pointer "]\n br x16"
#endif

#define FORWARD(symbol, pointer)                                                                   \
  asm(".pushsection .text\n .p2align 2\n .globl " symbol "\n .type " symbol ", %function\n" symbol \
      ": " JUMP_THROUGH(pointer) "\n .popsection");

#define OPERATOR(name)                                                                    \
  extern "C" {                                                                            \
  static int name##Missing() { return missing(#name); }                                   \
  __attribute__((used, visibility("hidden"))) int (*name##Target)() = name##Missing;      \
  void name##Redirect(int (*target)()) { name##Target = target; }                         \
  int name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return phase_two(workspace, size, executor, stream, #name);                           \
  }                                                                                       \
  }                                                                                       \
  FORWARD(#name "GetWorkspaceSize", #name "Target")

#include "host/missing/operators.inc"
