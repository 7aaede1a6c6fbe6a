#include "host/runtime/streams/faults.h"

#include <pthread.h>

#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "host/runtime/devices.h"
#include "host/runtime/error.h"

namespace ascend::host {
namespace {

struct LateFaults {
  std::mutex mutex;
  std::optional<Error> first[kMaxDevices];
};

// Never destroyed: torch_npu synchronises from its own static destructors.
auto& late_faults = *new LateFaults;

thread_local std::optional<Error> last_raised;

bool is_torch_npus_queue() {
  char name[16] = "";
  pthread_getname_np(pthread_self(), name, sizeof(name));
  return std::string_view(name) == "acl_thread";
}

}  // namespace

void keep_late_fault(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  std::lock_guard lock(late_faults.mutex);
  auto& kept = late_faults.first[current_device()];
  if (!kept) {
    kept.emplace(status, std::string("an earlier launch failed (ASCEND_LAUNCH_BLOCKING=1 raises "
                                     "at its line). ") +
                             (message ? message : ""));
  }
}

int launch_status(int status) {
  if (status == ACL_SUCCESS || !is_torch_npus_queue()) return status;
  keep_late_fault(status);
  return ACL_SUCCESS;
}

void raise_late_fault(int32_t device) {
  std::lock_guard lock(late_faults.mutex);
  last_raised = std::exchange(late_faults.first[device], std::nullopt);
  if (last_raised) throw *last_raised;
}

void repeat_unread_fault() {
  const auto fault = std::exchange(last_raised, std::nullopt);
  const char* unread = fault ? aclGetRecentErrMsg() : nullptr;
  if (unread && std::strstr(unread, fault->what())) throw *fault;
}

}  // namespace ascend::host
