/* Descriptors, and the two phases. */
#include "check.h"

static uint64_t size;
static aclOpExecutor* executor;

static void expect_refusal(aclTensor* self, aclTensor* mask, int status, const char* words) {
  aclScalar* value = aclCreateScalar(&(float){1}, ACL_FLOAT);
  FAILS(aclnnInplaceMaskedFillScalarGetWorkspaceSize(self, mask, value, &size, &executor), status,
        words);
  OK(aclDestroyScalar(value));
  /* A list owns its elements. */
  OK(aclDestroyTensorList(aclCreateTensorList((const aclTensor*[]){self, mask}, 2)));
}

static void phase_one(float* memory) {
  const int64_t ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  const int invalid = ACLNN_ERR_PARAM_INVALID;
#define PLAIN(dtype, columns) matrix(memory, dtype, 1, columns, columns, 1)
#define ONES(rank, format) aclCreateTensor(ones, rank, ACL_FLOAT, ones, 0, format, ones, 1, memory)
  expect_refusal(PLAIN(ACL_FLOAT, 4), NULL, ACLNN_ERR_PARAM_NULLPTR, "NULL");
  expect_refusal(PLAIN(ACL_UINT8, 4), PLAIN(ACL_BOOL, 4), invalid, "cannot be uint8");
  expect_refusal(PLAIN(ACL_FLOAT, 4), PLAIN(ACL_FLOAT, 4), invalid, "mask cannot be float32");
  expect_refusal(PLAIN(ACL_FLOAT, 4), PLAIN(ACL_BOOL, 3), invalid, "does not broadcast");
  expect_refusal(PLAIN(ACL_FLOAT, -4), PLAIN(ACL_BOOL, 1), invalid, "negative");
  expect_refusal(ONES(9, ACL_FORMAT_ND), PLAIN(ACL_BOOL, 1), invalid, "rank 9");
  expect_refusal(ONES(2, ACL_FORMAT_FRACTAL_NZ), PLAIN(ACL_BOOL, 1), invalid, "private format");
  CHECK(aclCreateTensor(NULL, 2, ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, NULL, 0, memory) == NULL);
  CHECK(aclCreateScalar(NULL, ACL_FLOAT) == NULL);
}

static int zero(aclTensor* tensor, aclrtStream stream) {
  OK(aclnnInplaceZeroGetWorkspaceSize(tensor, &size, &executor));
  const int status = aclnnInplaceZero(NULL, size, executor, stream);
  OK(aclDestroyTensor(tensor));
  return status;
}

static void phase_two(float* memory) {
  aclrtStream other;
  FAILS(aclnnInplaceZero(NULL, 0, NULL, NULL), ACLNN_ERR_PARAM_NULLPTR, "executor is NULL");
  FAILS(zero(PLAIN(ACL_FLOAT, 9), NULL), ACLNN_ERR_RUNTIME_ERROR, "not inside");
  OK(aclrtSetDevice(1));
  OK(aclrtCreateStream(&other));
  FAILS(zero(PLAIN(ACL_FLOAT, 8), other), ACLNN_ERR_RUNTIME_ERROR, "device 1");
  OK(aclrtDeviceEnablePeerAccess(0, 0));
  OK(zero(PLAIN(ACL_FLOAT, 8), other));
  OK(aclrtSetDevice(0));
  FAILS(zero(PLAIN(ACL_FLOAT, 8), other), ACL_ERROR_RT_STREAM_CONTEXT, "belongs to device 1");
  OK(aclrtDestroyStream(other));
}

static void repeatable(float* memory) {
  aclTensor* tensor = PLAIN(ACL_FLOAT, 2);
  aclScalar* value = aclCreateScalar(&(int64_t){7}, ACL_INT64);
  OK(aclnnInplaceFillScalarGetWorkspaceSize(tensor, value, &size, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclnnInplaceFillScalar(NULL, size, executor, NULL));
  /* A built-in operator ignores the index. */
  OK(aclSetTensorAddr(executor, 5, tensor, memory + 4));
  OK(aclnnInplaceFillScalar(NULL, size, executor, NULL));
  CHECK(memcmp(memory, (float[]){7, 7, 0, 0, 7, 7, 0, 0}, 32) == 0);
  OK(aclDestroyAclOpExecutor(executor));
  OK(aclDestroyScalar(value));
  OK(aclDestroyTensor(tensor));
}

static void cached(float* memory) {
  aclTensor* tensor = PLAIN(ACL_FLOAT, 3);
  LAUNCH(aclnnInplaceZero, tensor);
  OK(aclnnInplaceZeroGetWorkspaceSize(tensor, &size, &executor));
  FAILS(aclSetAclOpExecutorRepeatable(executor), ACLNN_ERR_INNER, "comes from the cache");
  OK(aclDestroyAclOpExecutor(executor));
  InitPTACacheThreadLocal();
  OK(aclnnInplaceZeroGetWorkspaceSize(tensor, &size, &executor));
  UnInitPTACacheThreadLocal();
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclDestroyAclOpExecutor(executor));
  OK(aclDestroyTensor(tensor));
}

static void owns_its_descriptors(float* memory) {
  aclTensor* tensor = PLAIN(ACL_FLOAT, 2);
  aclScalar* value = aclCreateScalar(&(float){3}, ACL_FLOAT);
  OK(aclnnInplaceFillScalarGetWorkspaceSize(tensor, value, &size, &executor));
  OK(aclDestroyScalar(value));
  OK(aclDestroyTensor(tensor));
  OK(aclnnInplaceFillScalar(NULL, size, executor, NULL));
  CHECK(memcmp(memory, (float[]){3, 3}, 8) == 0);
}

static void overlapping_copy(float* memory) {
  aclTensor *to = matrix(memory, ACL_FLOAT, 2, 2, 2, 1),
            *from = matrix(memory, ACL_FLOAT, 2, 2, 1, 2);
  memcpy(memory, (float[]){1, 2, 3, 4}, 16);
  OK(aclnnInplaceCopyGetWorkspaceSize(to, from, &size, &executor));
  FAILS(aclSetAclOpExecutorRepeatable(executor), ACLNN_ERR_INNER, "cannot be repeated");
  FAILS(aclnnInplaceCopy(NULL, 0, executor, NULL), ACLNN_ERR_PARAM_INVALID, "workspace needs");
  OK(aclnnInplaceCopyGetWorkspaceSize(to, from, &size, &executor));
  void* workspace = device_memory(size);
  OK(aclnnInplaceCopy(workspace, size, executor, NULL));
  CHECK(memcmp(memory, (float[]){1, 3, 2, 4}, 16) == 0);
  OK(aclrtFree(workspace));
  OK(aclDestroyTensor(to));
  OK(aclDestroyTensor(from));
}

void test_executors(void) {
  float* memory = device_memory(8 * sizeof(float));
  phase_one(memory);
  phase_two(memory);
  repeatable(memory);
  cached(memory);
  owns_its_descriptors(memory);
  overlapping_copy(memory);
  OK(aclrtFree(memory));
}
