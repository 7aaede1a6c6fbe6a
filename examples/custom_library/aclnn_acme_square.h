/* An operator library that knows nothing of torch_ascend_ops, in the form that CANN's tools give.
 */
#ifndef ACLNN_ACME_SQUARE_H_
#define ACLNN_ACME_SQUARE_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With CANN installed, these come from aclnn/acl_meta.h. */
typedef int32_t aclnnStatus;
typedef void* aclrtStream;
typedef struct aclTensor aclTensor;
typedef struct aclOpExecutor aclOpExecutor;

__attribute__((visibility("default"))) aclnnStatus aclnnAcmeSquareGetWorkspaceSize(
    const aclTensor* x, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);

__attribute__((visibility("default"))) aclnnStatus aclnnAcmeSquare(void* workspace,
                                                                   uint64_t workspaceSize,
                                                                   aclOpExecutor* executor,
                                                                   aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* ACLNN_ACME_SQUARE_H_ */
