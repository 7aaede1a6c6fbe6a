#include "host/runtime/error.h"

#include <utility>

namespace ascend::host {
namespace {

thread_local std::string pending_message;

}  // namespace

int report(std::string_view function, int status, std::string_view message) {
  pending_message.assign(function).append(": ").append(message);
  return status;
}

}  // namespace ascend::host

const char* aclGetRecentErrMsg() {
  thread_local std::string handed_out;
  handed_out = std::exchange(ascend::host::pending_message, {});
  return handed_out.empty() ? nullptr : handed_out.c_str();
}
