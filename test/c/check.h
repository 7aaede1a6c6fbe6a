/* What the C tests share. They need no Python, so they can run cross-compiled or under sanitizers.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascend_host/acl.h"
#include "ascend_host/aclnn.h"

#define CHECK(condition)                                              \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      exit(EXIT_FAILURE);                                             \
    }                                                                 \
  } while (0)
#define OK(call) CHECK((call) == ACL_SUCCESS)
#define FAILS(call, status, words) CHECK((call) == (status) && error_says(words))

/* Both phases of an operator that needs no workspace. */
#define LAUNCH(name, ...)                                        \
  do {                                                           \
    uint64_t size_;                                              \
    aclOpExecutor* executor_;                                    \
    OK(name##GetWorkspaceSize(__VA_ARGS__, &size_, &executor_)); \
    OK(name(NULL, size_, executor_, NULL));                      \
  } while (0)

static inline bool error_says(const char* words) {
  const char* message = aclGetRecentErrMsg();
  return message && strstr(message, words);
}

/* Zeroed. The tests read and write it directly, which only the host runtime allows. */
static inline void* device_memory(size_t size) {
  void* memory;
  OK(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
  OK(aclrtMemset(memory, size, 0, size));
  return memory;
}

static inline aclTensor* matrix(void* memory, aclDataType dtype, int64_t rows, int64_t columns,
                                int64_t row_stride, int64_t column_stride) {
  const int64_t shape[] = {rows, columns}, strides[] = {row_stride, column_stride};
  return aclCreateTensor(shape, 2, dtype, strides, 0, ACL_FORMAT_ND, NULL, 0, memory);
}

void test_runtime(void);
void test_executors(void);
void test_kernels(void);
