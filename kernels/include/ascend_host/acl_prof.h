/* The part of CANN's profiling interface that the host runtime implements. */
#ifndef ASCEND_HOST_ACL_PROF_H_
#define ASCEND_HOST_ACL_PROF_H_

#include "ascend_host/acl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aclprofConfig aclprofConfig;
typedef struct aclprofAicoreEvents aclprofAicoreEvents;
typedef enum ACL_OPEN { ACL_AICORE_NONE = 255 } aclprofAicoreMetrics;

enum {
  ACL_PROF_TASK_TIME = 2,
  ACL_PROF_MSPROFTX = 128,
  ACL_PROF_TASK_TIME_L0 = 2048,
  ACL_ERROR_PROF_ALREADY_RUN = 100042,
  ACL_ERROR_PROF_NOT_RUN = 100043,
  ACL_ERROR_PROFILING_FAILURE = 500005,
};

aclError aclprofInit(const char* folder, size_t length);
aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t device_count,
                                   aclprofAicoreMetrics metrics, const aclprofAicoreEvents* events,
                                   uint64_t wanted);
aclError aclprofStart(const aclprofConfig* config);
aclError aclprofMarkEx(const char* text, size_t length, aclrtStream stream);
aclError aclprofStop(const aclprofConfig* config);
aclError aclprofDestroyConfig(const aclprofConfig* config);
aclError aclprofFinalize(void);

#ifdef __cplusplus
}
#endif

#endif /* ASCEND_HOST_ACL_PROF_H_ */
