/* Runs an aclnn operator on the host runtime, without Python. docs/host-runtime.md builds it. */
#include <stdio.h>
#include <stdlib.h>

#include "ascend_host/acl.h"
#include "ascend_host/aclnn.h"

static void check(int status) {
  if (status == ACL_SUCCESS) return;
  fprintf(stderr, "status %d: %s\n", status, aclGetRecentErrMsg());
  exit(EXIT_FAILURE);
}

static void* to_device(const void* values, size_t size) {
  void* memory;
  check(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclrtMemcpy(memory, size, values, size, ACL_MEMCPY_HOST_TO_DEVICE));
  return memory;
}

int main(void) {
  float values[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const bool columns[3] = {true, false, true};
  const int64_t shape[] = {2, 3}, strides[] = {3, 1};
  float fill = -1.5f;

  aclrtStream stream;
  check(aclInit(NULL));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));

  void* self_memory = to_device(values, sizeof values);
  void* mask_memory = to_device(columns, sizeof columns);
  aclTensor* self =
      aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, self_memory);
  aclTensor* mask = aclCreateTensor(shape + 1, 1, ACL_BOOL, strides + 1, 0, ACL_FORMAT_ND,
                                    shape + 1, 1, mask_memory);
  aclScalar* value = aclCreateScalar(&fill, ACL_FLOAT);

  uint64_t workspace_size;
  void* workspace = NULL;
  aclOpExecutor* executor;
  check(
      aclnnInplaceMaskedFillScalarGetWorkspaceSize(self, mask, value, &workspace_size, &executor));
  if (workspace_size) check(aclrtMalloc(&workspace, workspace_size, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclnnInplaceMaskedFillScalar(workspace, workspace_size, executor, stream));
  check(aclrtSynchronizeStream(stream));

  check(aclrtMemcpy(values, sizeof values, self_memory, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
  for (int row = 0; row < 2; ++row) {
    printf("%g %g %g\n", values[row][0], values[row][1], values[row][2]);
  }

  check(aclDestroyScalar(value));
  check(aclDestroyTensor(mask));
  check(aclDestroyTensor(self));
  if (workspace) check(aclrtFree(workspace));
  check(aclrtFree(mask_memory));
  check(aclrtFree(self_memory));
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
  return EXIT_SUCCESS;
}
