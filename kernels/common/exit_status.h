// Fails a process whose script has succeeded. Python's exit handlers cannot change the status, and
// os._exit there would skip the later ones, and lose what the script's open files have buffered.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace ascend {

// For on_exit.
inline void replace_success(int status, void* = nullptr) {
  if (status != 0) return;
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace ascend
