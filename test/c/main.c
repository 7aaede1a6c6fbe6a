#define _POSIX_C_SOURCE 200112L
#include "check.h"

int main(void) {
  setenv("TORCH_ASCEND_OPS_DEVICES", "2", 1);
  setenv("TORCH_ASCEND_OPS_MEMORY", "64MiB", 1);
  test_runtime();
  test_executors();
  test_kernels();
  puts("passed");
  return EXIT_SUCCESS;
}
