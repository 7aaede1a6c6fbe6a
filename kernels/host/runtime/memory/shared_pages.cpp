#include "host/runtime/memory/shared_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>

#include "host/runtime/error.h"
#include "host/runtime/memory/blocks.h"
#include "host/runtime/memory/checking.h"
#include "host/runtime/streams/streams.h"

namespace ascend::host {
namespace {

// An id is a process, its file descriptor, and a serial number that tells a reused descriptor.
constexpr int kFieldBits = 21;
constexpr uint64_t kFieldMask = (uint64_t{1} << kFieldBits) - 1;

std::atomic<uint64_t> last_serial{0};

std::string name_of(uint64_t serial) { return "npu-" + std::to_string(serial & kFieldMask); }

[[noreturn]] void fail_to_share(int error) {
  fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system cannot share memory: ", std::strerror(error));
}

}  // namespace

SharedPages::SharedPages(size_t size) : size_(size) {
  const uint64_t serial = ++last_serial & kFieldMask;
  file_ = memfd_create(name_of(serial).c_str(), MFD_CLOEXEC);
  if (file_ < 0) fail_to_share(errno);
  if (ftruncate(file_, size) != 0) {
    const int error = errno;
    close(file_);
    fail_to_share(error);
  }
  id_ = Id{(static_cast<uint64_t>(getpid()) << kFieldBits | file_) << kFieldBits | serial};
}

SharedPages::SharedPages(Id id) : id_(id) {
  const auto bits = static_cast<uint64_t>(id);
  const std::string owner = std::to_string(bits >> 2 * kFieldBits);
  const auto path = "/proc/" + owner + "/fd/" + std::to_string(bits >> kFieldBits & kFieldMask);
  std::error_code unreadable;
  if (std::filesystem::read_symlink(path, unreadable) != "/memfd:" + name_of(bits) + " (deleted)") {
    fail(ACL_ERROR_RT_PARAM_INVALID, "process ", owner,
         " no longer shares this. Keep the sender running until the receiver has it");
  }
  file_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file_ < 0) fail_to_share(errno);
  size_ = lseek(file_, 0, SEEK_END);
}

SharedPages::~SharedPages() { close(file_); }

void* SharedPages::map(void* at) const {
  check_not_forked();
  void* pages =
      mmap(at, size_, PROT_READ | PROT_WRITE, MAP_SHARED | (at ? MAP_FIXED : 0), file_, 0);
  if (pages == MAP_FAILED) fail_to_share(errno);
  madvise(pages, size_, MADV_DONTFORK);
  return pages;
}

void SharedPages::fill(const void* contents) const {
  munmap(std::memcpy(map(), contents, size_), size_);
}

void SharedPages::replace(void* start) const {
  wait_for_users_of(start, size_);
  // A queue shares a tensor on a thread of its own, while others write to the tensor's neighbours.
  between_launches([&] {
    const DeviceAccess access;
    fill(start);
    map(start);
  });
}

}  // namespace ascend::host
