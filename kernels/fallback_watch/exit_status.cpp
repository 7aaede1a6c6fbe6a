// Lets `torch-ascend-ops run --strict` fail a process whose script has succeeded.
//
// The findings are complete only in Python's last exit handler, which cannot change the status.
// os._exit there would lose what the script's open files have buffered.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

bool should_fail = false;

void replace_success(int status, void*) {
  if (status != 0 || !should_fail) return;
  std::fflush(nullptr);
  _exit(1);
}

// This library loads before torch, so the handler runs after torch's own.
[[maybe_unused]] const int registered = on_exit(replace_success, nullptr);

}  // namespace

extern "C" void fail_at_exit() { should_fail = true; }
