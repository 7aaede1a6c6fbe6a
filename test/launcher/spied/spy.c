/* Stands in front of the host runtime, and notes what a card would have been told. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

#include "ascend_host/acl.h"
#include "ascend_host/aclnn.h"

#define REAL(name) ((__typeof__(name)*)dlsym(dlopen("libascend_host.so", RTLD_LAZY), #name))

int PyGILState_Check(void);

/* Set by the tests. */
int64_t phase_one_delay, phase_two_delay, is_capturing;
/* Read by the tests. */
int64_t plans, level, held_gil, cache_key, phase_one_cores, phase_two_cores;
int64_t last_format, last_buffer, synchronized;

/* CANN's executor cache, which never has a hit. */
static __thread int64_t uses_key, key;
void InitPTACacheThreadLocal(void) { uses_key = 1, key = 0, REAL(InitPTACacheThreadLocal)(); }
void UnInitPTACacheThreadLocal(void) { uses_key = 0, REAL(UnInitPTACacheThreadLocal)(); }
void SetPTAHashKey(uint64_t hash) { key = hash | 1; }
void SetPTACacheHashKey(const uint8_t* bytes, size_t size) { key = bytes && size; }
bool CanUsePTACache(const char* name) { return name; }
void AddTensorAddrToCachedList(void) {}
aclOpExecutor* PTAGetExecCache(void) { return NULL; }
aclOpExecutor* PTAFindExecCache(void) { return NULL; }
int64_t key_in_force(void) { return uses_key ? key : 0; }

static int64_t cores(void) {
  uint32_t count = 0;
  aclrtGetResInCurrentThread(ACL_RT_DEV_RES_VECTOR_CORE, &count);
  return count;
}

aclnnStatus aclnnSpyGetWorkspaceSize(aclTensor* to, const aclTensor* from, uint64_t* size,
                                     aclOpExecutor** executor) {
  usleep(phase_one_delay);
  ++plans;
  aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &level);
  held_gil = PyGILState_Check();
  cache_key = key_in_force();
  phase_one_cores = cores();
  return aclnnInplaceCopyGetWorkspaceSize(to, from, size, executor);
}

aclnnStatus aclnnSpy(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  usleep(phase_two_delay);
  phase_two_cores = cores();
  return aclnnInplaceCopy(workspace, size, executor, stream);
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t* shape,
                                   aclFormat format) {
  last_format = format;
  return REAL(aclCreateTensorDesc)(dtype, rank, shape, format);
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  last_buffer = (intptr_t)data;
  return REAL(aclCreateDataBuffer)(data, size);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  ++synchronized;
  return REAL(aclrtSynchronizeStream)(stream);
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* model) {
  (void)stream, (void)model;
  *status = is_capturing;
  return ACL_SUCCESS;
}
