// For `torch-ascend-ops run --strict`, whose findings are complete only in the last exit handler.
#include "common/exit_status.h"

namespace {

bool should_fail = false;

void finish(int status, void*) {
  if (should_fail) ascend::replace_success(status);
}

// This library loads before torch, so the handler runs after torch's own.
[[maybe_unused]] const int registered = on_exit(finish, nullptr);

}  // namespace

extern "C" void fail_at_exit() { should_fail = true; }
