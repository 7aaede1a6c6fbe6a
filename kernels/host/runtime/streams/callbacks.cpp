// Host functions that run in a stream's order. They never run on the caller's thread, since one may
// wait for something that the caller does next.
#include <pthread.h>

#include <future>
#include <map>

#include "host/runtime/error.h"
#include "host/runtime/graphs/capture.h"
#include "host/runtime/observer.h"
#include "host/runtime/streams/faults.h"
#include "host/runtime/streams/streams.h"

using namespace ascend::host;

namespace {

// A thread subscribes to streams, and then runs their callbacks inside aclrtProcessReport.
struct Subscriptions {
  std::mutex mutex;
  std::condition_variable has_mail;
  std::map<const Backlog*, uint64_t> thread_of;
  std::multimap<uint64_t, std::packaged_task<void()>> mail;

  uint64_t subscriber(const Backlog* stream) const {
    const auto found = thread_of.find(stream);
    if (found != thread_of.end()) return found->second;
    fail(ACL_ERROR_RT_STREAM_NO_CB_REG, "no thread has subscribed to the stream");
  }
};

// Never destroyed: torch_npu's thread may still poll while the process exits.
Subscriptions& subscriptions = *new Subscriptions;

void call_in_order(aclrtStream stream, const char* name, std::function<void()> function) {
  const Step step = [name, function](aclrtStream given) {
    const auto backlog = backlog_of(given);
    // The function may read what the stream has copied to the host.
    tell(&Observer::host_waited_for_stream, *backlog);
    backlog->add({[name, function] { keep_late_fault(guarded(name, function)); }});
  };
  if (!capture(stream, name, step)) step(stream);
}

std::future<void> post(const Backlog* stream, std::function<void()> function) {
  std::packaged_task<void()> task(std::move(function));
  auto done = task.get_future();
  std::lock_guard lock(subscriptions.mutex);
  subscriptions.mail.emplace(subscriptions.subscriber(stream), std::move(task));
  subscriptions.has_mail.notify_all();
  return done;
}

}  // namespace

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* data) {
  return guarded(__func__, [&] {
    if (!function) fail(ACL_ERROR_RT_PARAM_INVALID, "the function is NULL");
    call_in_order(stream, "aclrtLaunchHostFunc", [=] { function(data); });
  });
}

aclError aclrtLaunchCallback(aclrtCallback function, void* data, aclrtCallbackBlockType type,
                             aclrtStream stream) {
  return guarded(__func__, [&] {
    if (!function) fail(ACL_ERROR_RT_PARAM_INVALID, "the function is NULL");
    const Backlog* subscribed = backlog_of(stream).get();
    {
      std::lock_guard lock(subscriptions.mutex);
      subscriptions.subscriber(subscribed);
    }
    call_in_order(stream, "aclrtLaunchCallback", [=] {
      const auto done = post(subscribed, [=] { function(data); });
      if (type == ACL_CALLBACK_BLOCK) done.wait();
    });
  });
}

aclError aclrtSubscribeReport(uint64_t thread, aclrtStream stream) {
  return guarded(__func__, [&] {
    const auto backlog = backlog_of(stream);
    std::lock_guard lock(subscriptions.mutex);
    if (subscriptions.thread_of.emplace(backlog.get(), thread).first->second != thread) {
      fail(ACL_ERROR_RT_STREAM_SUBSCRIBE, "another thread has subscribed to the stream");
    }
  });
}

aclError aclrtUnSubscribeReport(uint64_t thread, aclrtStream stream) {
  return guarded(__func__, [&] {
    const auto backlog = backlog_of(stream);
    std::lock_guard lock(subscriptions.mutex);
    if (subscriptions.subscriber(backlog.get()) != thread) {
      fail(ACL_ERROR_RT_THREAD_SUBSCRIBE, "that thread has not subscribed to the stream");
    }
    subscriptions.thread_of.erase(backlog.get());
  });
}

aclError aclrtProcessReport(int32_t milliseconds) {
  return guarded(__func__, [&] {
    const uint64_t thread = pthread_self();
    const auto has_mail = [&] { return subscriptions.mail.count(thread) > 0; };
    std::unique_lock lock(subscriptions.mutex);
    if (milliseconds < 0) subscriptions.has_mail.wait(lock, has_mail);
    if (!subscriptions.has_mail.wait_for(lock, std::chrono::milliseconds(milliseconds), has_mail)) {
      fail(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback became due");
    }
    auto oldest = subscriptions.mail.extract(subscriptions.mail.lower_bound(thread));
    lock.unlock();
    oldest.mapped()();
  });
}
