/* x * x, planned with CANN's own aclnnMul, so that one source serves a card and the host runtime.
 */
#include <dlfcn.h>

#include "aclnn_acme_square.h"

enum { kInnerError = 561000 };

typedef aclnnStatus MulPlan(const aclTensor*, const aclTensor*, const aclTensor*, uint64_t*,
                            aclOpExecutor**);
typedef aclnnStatus MulRun(void*, uint64_t, aclOpExecutor*, aclrtStream);

static MulPlan* mul_plan;
static MulRun* mul_run;

__attribute__((constructor)) static void find_mul(void) {
  void* library = dlopen("libopapi.so", RTLD_LAZY);
  if (!library) return;
  mul_plan = (MulPlan*)dlsym(library, "aclnnMulGetWorkspaceSize");
  mul_run = (MulRun*)dlsym(library, "aclnnMul");
}

aclnnStatus aclnnAcmeSquareGetWorkspaceSize(const aclTensor* x, const aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return mul_plan && mul_run ? mul_plan(x, x, out, workspaceSize, executor) : kInnerError;
}

aclnnStatus aclnnAcmeSquare(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
  return mul_run(workspace, workspaceSize, executor, stream);
}
