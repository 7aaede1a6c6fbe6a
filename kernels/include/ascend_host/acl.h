/* The part of CANN's runtime interface that the host runtime implements. */
#ifndef ASCEND_HOST_ACL_H_
#define ASCEND_HOST_ACL_H_

#include "ascend_host/acl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char* config);
aclError aclFinalize(void);
const char* aclGetRecentErrMsg(void);
void aclAppLog(aclLogLevel level, const char* function, const char* file, uint32_t line,
               const char* format, ...);
aclError aclsysGetCANNVersion(aclCANNPackageName package, aclCANNPackageVersion* version);

/* Devices */
const char* aclrtGetSocName(void);
aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtSetDevice(int32_t device);
aclError aclrtGetDevice(int32_t* device);
aclError aclrtResetDevice(int32_t device);
aclError aclrtGetPrimaryCtxState(int32_t device, uint32_t* flags, int32_t* active);
aclError aclrtGetCurrentContext(aclrtContext* context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value);
aclError aclrtDeviceGetUuid(int32_t device, aclrtUuid* uuid);
aclError aclrtDeviceCanAccessPeer(int32_t* answer, int32_t device, int32_t peer);
aclError aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags);
aclError aclrtGetDeviceUtilizationRate(int32_t device, aclrtUtilizationInfo* info);
aclError aclrtSynchronizeDevice(void);
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);

/* Memory */
aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocAlign32(void** pointer, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtFree(void* pointer);
aclError aclrtMallocHost(void** pointer, size_t size);
aclError aclrtFreeHost(void* pointer);
aclError aclrtGetMemInfo(aclrtMemAttr kind, size_t* available, size_t* total);
aclError aclrtCmoAsync(void* pointer, size_t size, aclrtCmoType type, aclrtStream stream);
aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t size,
                     aclrtMemcpyKind kind);
aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t size,
                          aclrtMemcpyKind kind, aclrtStream stream);
aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t size);
aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t size,
                          aclrtStream stream);

/* Registered host memory */
aclError aclrtHostRegister(void* pointer, uint64_t size, aclrtHostRegisterType type,
                           void** on_device);
aclError aclrtHostRegisterV2(void* pointer, uint64_t size, uint32_t flags);
aclError aclrtHostUnregister(void* pointer);
aclError aclrtPointerGetAttributes(const void* pointer, aclrtPtrAttributes* attributes);

/* Reserved addresses, and memory mapped into them */
aclError aclrtReserveMemAddress(void** pointer, size_t size, size_t alignment, void* wanted,
                                uint64_t flags);
aclError aclrtReleaseMemAddress(void* pointer);
aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* properties, uint64_t flags);
aclError aclrtFreePhysical(aclrtDrvMemHandle handle);
aclError aclrtMapMem(void* pointer, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags);
aclError aclrtUnmapMem(void* pointer);

/* Memory and events that processes share */
aclError aclrtIpcMemGetExportKey(void* pointer, size_t size, char* key, size_t capacity,
                                 uint64_t flags);
aclError aclrtIpcMemImportByKey(void** pointer, const char* key, uint64_t flags);
aclError aclrtIpcMemClose(const char* key);
aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType type,
                                         uint64_t flags, uint64_t* shareable);
aclError aclrtMemImportFromShareableHandle(uint64_t shareable, int32_t device,
                                           aclrtDrvMemHandle* handle);
aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle* handle);
aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent* event);

/* Devices' and streams' shares of the cores */
aclError aclrtSetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t count);
aclError aclrtResetDeviceResLimit(int32_t device);
aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* count);
aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t count);
aclError aclrtResetStreamResLimit(aclrtStream stream);
aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* count);
aclError aclrtUseStreamResInCurrentThread(aclrtStream stream);
aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* count);

/* Streams and events */
aclError aclrtCreateStream(aclrtStream* stream);
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flags);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtDestroyStreamForce(aclrtStream stream);
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags);
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtSynchronizeEvent(aclrtEvent event);
aclError aclrtValueWrite(void* word, uint64_t value, uint32_t flag, aclrtStream stream);
aclError aclrtValueWait(void* word, uint64_t value, uint32_t comparison, aclrtStream stream);
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status);
aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds);
aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end);
aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr attribute,
                                 aclrtStreamAttrValue* value);

/* Host functions in a stream's order */
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* data);
aclError aclrtLaunchCallback(aclrtCallback function, void* data, aclrtCallbackBlockType type,
                             aclrtStream stream);
aclError aclrtSubscribeReport(uint64_t thread, aclrtStream stream);
aclError aclrtUnSubscribeReport(uint64_t thread, aclrtStream stream);
aclError aclrtProcessReport(int32_t milliseconds);

/* Graphs */
aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* graph);
aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph);
aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);
aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream);
aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* group);
aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp group);
aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream);
aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream);
aclError aclmdlRIGetId(aclmdlRI graph, uint32_t* id);
aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t flags);
aclError aclmdlRIDestroy(aclmdlRI graph);

/* Settings */
aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);
aclError aclrtSetOpExecuteTimeOut(uint32_t seconds);
aclError aclrtSetOpExecuteTimeOutV2(uint64_t microseconds, uint64_t* granted);
aclError aclrtSetOpWaitTimeout(uint32_t seconds);
aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);
aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t enabled);
aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value);
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value);
aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value);
aclError aclSetCompileopt(aclCompileOpt option, const char* value);
size_t aclGetCompileoptSize(aclCompileOpt option);
aclError aclGetCompileopt(aclCompileOpt option, char* value, size_t capacity);

/* aclop: operators launched by name */
aclTensorDesc* aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t* shape,
                                   aclFormat format);
void aclDestroyTensorDesc(const aclTensorDesc* desc);
void aclSetTensorDescName(aclTensorDesc* desc, const char* name);
aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format);
aclError aclSetTensorShape(aclTensorDesc* desc, int rank, const int64_t* shape);
aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memory);
aclDataType aclGetTensorDescType(const aclTensorDesc* desc);
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc);
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc);
aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t dim, int64_t* size);
aclDataBuffer* aclCreateDataBuffer(void* data, size_t size);
aclError aclDestroyDataBuffer(const aclDataBuffer* buffer);
aclopAttr* aclopCreateAttr(void);
void aclopDestroyAttr(const aclopAttr* attributes);
aclError aclopSetAttrBool(aclopAttr* attributes, const char* name, uint8_t value);
aclError aclopSetAttrInt(aclopAttr* attributes, const char* name, int64_t value);
aclError aclopSetAttrFloat(aclopAttr* attributes, const char* name, float value);
aclError aclopSetAttrString(aclopAttr* attributes, const char* name, const char* value);
aclError aclopSetAttrDataType(aclopAttr* attributes, const char* name, aclDataType value);
aclError aclopSetAttrListBool(aclopAttr* attributes, const char* name, int count,
                              const uint8_t* values);
aclError aclopSetAttrListInt(aclopAttr* attributes, const char* name, int count,
                             const int64_t* values);
aclError aclopSetAttrListFloat(aclopAttr* attributes, const char* name, int count,
                               const float* values);
aclError aclopCompileAndExecute(const char* name, int input_count,
                                const aclTensorDesc* const input_descs[],
                                const aclDataBuffer* const inputs[], int output_count,
                                const aclTensorDesc* const output_descs[],
                                aclDataBuffer* const outputs[], const aclopAttr* attributes,
                                aclopEngineType engine, aclopCompileType compile, const char* path,
                                aclrtStream stream);
aclError aclopCompileAndExecuteV2(const char* name, int input_count, aclTensorDesc* input_descs[],
                                  aclDataBuffer* inputs[], int output_count,
                                  aclTensorDesc* output_descs[], aclDataBuffer* outputs[],
                                  aclopAttr* attributes, aclopEngineType engine,
                                  aclopCompileType compile, const char* path, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* ASCEND_HOST_ACL_H_ */
