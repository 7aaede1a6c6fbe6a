// A stream writes a word of device memory, or waits until one has a value. torch_npu makes its
// external events of these. Without them, it would skip a wait that comes before the first record.
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "host/runtime/error.h"
#include "host/runtime/graphs/capture.h"
#include "host/runtime/graphs/gate.h"
#include "host/runtime/memory/checking.h"
#include "host/runtime/memory/memory.h"
#include "host/runtime/observer.h"
#include "host/runtime/streams/faults.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

namespace {

enum Comparison { kAtLeast, kEqual, kSharesABit, kBothLackABit };
// A kernel or a copy may write the word too, and tells nobody.
constexpr std::chrono::milliseconds kLookAgain{1};

std::mutex mutex;
// Never destroyed: a stream's thread may outlive main.
auto& written = *new std::condition_variable;

void* checked(void* word) {
  if (!device_holding(word, sizeof(uint64_t))) {
    fail(ACL_ERROR_RT_PARAM_INVALID, word, " is not inside a live device allocation");
  }
  return word;
}

void write(void* word, uint64_t value) {
  const DeviceAccess access;
  std::lock_guard lock(mutex);
  std::memcpy(checked(word), &value, sizeof(value));
  written.notify_all();
}

// The caller holds the mutex.
bool holds(void* word, uint64_t value, uint32_t comparison) {
  const DeviceAccess access;
  uint64_t found;
  std::memcpy(&found, checked(word), sizeof(found));
  if (comparison == kAtLeast) return found >= value;
  if (comparison == kEqual) return found == value;
  return comparison == kSharesABit ? found & value : ~(found | value);
}

void wait(void* word, uint64_t value, uint32_t comparison) {
  const auto deadline = Clock::now() + Gate::kPatience;
  std::unique_lock lock(mutex);
  while (!holds(word, value, comparison)) {
    if (Clock::now() > deadline) Gate::give_up();
    written.wait_for(lock, kLookAgain);
  }
}

void request(const char* name, aclrtStream stream, void* word, const Step& step) {
  device_of(stream);
  checked(word);
  if (!capture(stream, name, step)) step(stream);
}

}  // namespace

aclError aclrtValueWrite(void* word, uint64_t value, uint32_t, aclrtStream stream) {
  const Step step = [=](aclrtStream given) {
    const auto backlog = backlog_of(given);
    tell(&Observer::event_recorded, word, *backlog);
    backlog->in_turn(
        [=] { keep_late_fault(guarded("aclrtValueWrite", [&] { write(word, value); })); });
  };
  return guarded(__func__, [&] { request("aclrtValueWrite", stream, word, step); });
}

aclError aclrtValueWait(void* word, uint64_t value, uint32_t comparison, aclrtStream stream) {
  const Step step = [=](aclrtStream given) {
    const auto backlog = backlog_of(given);
    tell(&Observer::stream_waits, *backlog, word);
    if (std::lock_guard lock(mutex); backlog->is_empty() && holds(word, value, comparison)) return;
    backlog->add({[=] {
      keep_late_fault(guarded("aclrtValueWait", [&] { wait(word, value, comparison); }));
    }});
  };
  return guarded(__func__, [&] {
    if (comparison > kBothLackABit) fail(ACL_ERROR_RT_PARAM_INVALID, "unknown flag ", comparison);
    request("aclrtValueWait", stream, word, step);
  });
}
