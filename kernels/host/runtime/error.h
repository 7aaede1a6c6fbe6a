// Inside the host runtime a fault is an exception; at the C boundary it is a status and a message.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ascend_host/acl.h"

namespace ascend::host {

struct Error : std::runtime_error {
  Error(int status, const std::string& message) : std::runtime_error(message), status(status) {}
  int status;
};

template <class... Parts>
[[noreturn]] __attribute__((cold, noinline)) void fail(int status, const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Error(status, message.str());
}

// Keeps "<function>: <message>" for this thread's next aclGetRecentErrMsg, and returns `status`.
int report(std::string_view function, int status, std::string_view message);

template <class Body>
int guarded(std::string_view function, const Body& body,
            int unexpected = ACL_ERROR_INTERNAL_ERROR) {
  try {
    body();
    return ACL_SUCCESS;
  } catch (const Error& error) {
    return report(function, error.status, error.what());
  } catch (const std::exception& error) {
    return report(function, unexpected, error.what());
  }
}

// The place where a C function writes a result.
template <class T>
T& result(T* pointer) {
  if (!pointer) fail(ACL_ERROR_INVALID_PARAM, "a result pointer is NULL");
  return *pointer;
}

}  // namespace ascend::host
