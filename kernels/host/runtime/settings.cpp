// Settings and hints that mean nothing on a CPU. Those that can be read back are remembered.
#include <cstring>
#include <map>
#include <mutex>

#include "host/runtime/error.h"
#include "host/runtime/memory/memory.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

namespace {

std::mutex mutex;
std::map<int, int64_t> system_options;
std::map<int, std::string> compile_options{{ACL_OP_JIT_COMPILE, "disable"}};

}  // namespace

void aclAppLog(aclLogLevel, const char*, const char*, uint32_t, const char*, ...) {}
extern "C" int HcclSetConfig(int, int32_t) { return ACL_SUCCESS; }
aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode) { return ACL_SUCCESS; }
aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }
aclError aclrtSetOpExecuteTimeOutV2(uint64_t microseconds, uint64_t* granted) {
  return guarded(__func__, [&] { result(granted) = microseconds; });
}
aclError aclrtSetOpWaitTimeout(uint32_t) { return ACL_SUCCESS; }
aclError aclrtSetStreamAttribute(aclrtStream, aclrtStreamAttr, aclrtStreamAttrValue*) {
  return ACL_SUCCESS;
}
aclError aclrtSetStreamFailureMode(aclrtStream, uint64_t) { return ACL_SUCCESS; }
aclError aclrtSetStreamOverflowSwitch(aclrtStream, uint32_t) { return ACL_SUCCESS; }

aclError aclrtCmoAsync(void* pointer, size_t size, aclrtCmoType type, aclrtStream stream) {
  return guarded(__func__, [&] {
    device_of(stream);
    if (type != ACL_RT_CMO_TYPE_PREFETCH) fail(ACL_ERROR_API_NOT_SUPPORT, "it can only prefetch");
    if (!device_holding(pointer, size)) {
      fail(ACL_ERROR_RT_PARAM_INVALID, size, " bytes at ", pointer,
           " are not inside a live device allocation");
    }
  });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  std::lock_guard lock(mutex);
  return guarded(__func__, [&] { system_options[option] = value; });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return aclrtSetSysParamOpt(option, value);
}

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  std::lock_guard lock(mutex);
  return guarded(__func__, [&] { result(value) = system_options[option]; });
}

aclError aclSetCompileopt(aclCompileOpt option, const char* value) {
  std::lock_guard lock(mutex);
  return guarded(__func__, [&] {
    if (!value) fail(ACL_ERROR_INVALID_PARAM, "the value is NULL");
    compile_options[option] = value;
  });
}

size_t aclGetCompileoptSize(aclCompileOpt option) {
  std::lock_guard lock(mutex);
  const auto found = compile_options.find(option);
  return found == compile_options.end() ? 0 : found->second.size() + 1;
}

aclError aclGetCompileopt(aclCompileOpt option, char* value, size_t capacity) {
  std::lock_guard lock(mutex);
  return guarded(__func__, [&] {
    const auto found = compile_options.find(option);
    if (found == compile_options.end()) fail(ACL_ERROR_API_NOT_SUPPORT, "the option is not set");
    if (found->second.size() >= capacity) fail(ACL_ERROR_INVALID_PARAM, "the buffer is too small");
    std::strcpy(&result(value), found->second.c_str());
  });
}
