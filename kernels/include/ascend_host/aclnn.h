/* CANN's two-phase operator interface: descriptors, executors, and the basic operators. */
#ifndef ASCEND_HOST_ACLNN_H_
#define ASCEND_HOST_ACLNN_H_

#include "ascend_host/acl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t aclnnStatus;
typedef struct aclTensor aclTensor;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalar aclScalar;
typedef struct aclScalarList aclScalarList;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclOpExecutor aclOpExecutor;

enum {
  ACLNN_SUCCESS = 0,
  ACLNN_ERR_PARAM_NULLPTR = 161001,
  ACLNN_ERR_PARAM_INVALID = 161002,
  ACLNN_ERR_RUNTIME_ERROR = 361001,
  ACLNN_ERR_INNER = 561000,
  ACLNN_ERR_INNER_FIND_KERNEL_ERROR = 561003,
  ACLNN_ERR_INNER_NULLPTR = 561103,
  ACLDVPP_ERR_PARAM_NULLPTR = 106001,
  ACLDVPP_ERR_PARAM_INVALID = 106002,
  ACLDVPP_ERR_RUNTIME_ERROR = 306001,
  ACLDVPP_ERR_INNER = 506000,
};

aclnnStatus aclnnInit(const char* config);
aclnnStatus aclnnFinalize(void);

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType dtype,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_shape, uint64_t storage_rank, void* storage);
aclScalar* aclCreateScalar(void* value, aclDataType dtype);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count);
aclTensorList* aclCreateTensorList(const aclTensor* const* values, uint64_t count);
aclScalarList* aclCreateScalarList(const aclScalar* const* values, uint64_t count);

/* Destroying a list destroys its elements. */
aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
aclnnStatus aclDestroyTensorList(const aclTensorList* list);
aclnnStatus aclDestroyScalarList(const aclScalarList* list);

/* The caller owes delete[] for *shape. */
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank);

/* Between these, phase 1 bypasses the cache of executors. One from the cache cannot be repeated. */
void InitPTACacheThreadLocal(void);
void UnInitPTACacheThreadLocal(void);

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                             void* storage);

/* Phase 1 checks and plans. Phase 2 runs, then frees the executor unless it is repeatable. */
aclnnStatus aclnnInplaceMaskedFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclTensor* mask,
                                                         const aclScalar* value,
                                                         uint64_t* workspace_size,
                                                         aclOpExecutor** executor);
aclnnStatus aclnnInplaceMaskedFillScalar(void* workspace, uint64_t workspace_size,
                                         aclOpExecutor* executor, aclrtStream stream);

aclnnStatus aclnnInplaceMaskedFillTensorGetWorkspaceSize(aclTensor* selfRef, const aclTensor* mask,
                                                         const aclTensor* value,
                                                         uint64_t* workspace_size,
                                                         aclOpExecutor** executor);
aclnnStatus aclnnInplaceMaskedFillTensor(void* workspace, uint64_t workspace_size,
                                         aclOpExecutor* executor, aclrtStream stream);

aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src,
                                             uint64_t* workspace_size, aclOpExecutor** executor);
aclnnStatus aclnnInplaceCopy(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                             aclrtStream stream);

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                      uint64_t* workspace_size, aclOpExecutor** executor);
aclnnStatus aclnnCast(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                      aclrtStream stream);

aclnnStatus aclnnInplaceFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* value,
                                                   uint64_t* workspace_size,
                                                   aclOpExecutor** executor);
aclnnStatus aclnnInplaceFillScalar(void* workspace, uint64_t workspace_size,
                                   aclOpExecutor* executor, aclrtStream stream);

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspace_size,
                                             aclOpExecutor** executor);
aclnnStatus aclnnInplaceZero(void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                             aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* ASCEND_HOST_ACLNN_H_ */
