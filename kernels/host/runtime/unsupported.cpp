// Functions that torch_npu binds when it loads, and that the host runtime does not implement.
#include "host/runtime/error.h"

// The arguments are never read, so one prototype serves them all. The status is not
// ACL_ERROR_RT_FEATURE_NOT_SUPPORT, which torch_npu takes for a warning.
#define UNSUPPORTED(name)                                                             \
  extern "C" aclError name() {                                                        \
    return ascend::host::report(#name, ACL_ERROR_API_NOT_SUPPORT,                     \
                                "the host runtime does not implement this function"); \
  }

UNSUPPORTED(HcclAllGather)
UNSUPPORTED(HcclAllReduce)
UNSUPPORTED(HcclBroadcast)
UNSUPPORTED(HcclCommDestroy)
UNSUPPORTED(HcclCommInitAll)
UNSUPPORTED(HcclCommInitRootInfo)
UNSUPPORTED(HcclGetRootInfo)
UNSUPPORTED(HcclRecv)
UNSUPPORTED(HcclReduceScatter)
UNSUPPORTED(HcclSend)
UNSUPPORTED(MsprofGetHashId)
UNSUPPORTED(MsprofRegisterCallback)
UNSUPPORTED(MsprofReportAdditionalInfo)
UNSUPPORTED(MsprofReportApi)
UNSUPPORTED(MsprofReportCompactInfo)
UNSUPPORTED(MsprofSysCycleTime)
UNSUPPORTED(aclmdlFinalizeDump)
UNSUPPORTED(aclmdlInitDump)
UNSUPPORTED(aclmdlSetDump)
UNSUPPORTED(aclopSetAttrListListInt)
UNSUPPORTED(aclrtBinaryGetFunction)
UNSUPPORTED(aclrtBinaryLoadFromData)
UNSUPPORTED(aclrtDeviceGetBareTgid)
UNSUPPORTED(aclrtGetFunctionAddr)
UNSUPPORTED(aclrtMemExportToShareableHandle)
UNSUPPORTED(aclrtMemImportFromShareableHandle)
UNSUPPORTED(aclrtMemSetPidToShareableHandle)
UNSUPPORTED(aclrtProcessReport)
UNSUPPORTED(rtDevBinaryRegister)
UNSUPPORTED(rtFunctionRegister)
UNSUPPORTED(rtGetC2cCtrlAddr)
UNSUPPORTED(rtKernelLaunch)
