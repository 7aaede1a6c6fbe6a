#include "host/runtime/graphs/task_groups.h"

#include <algorithm>
#include <map>

#include "host/runtime/handles.h"
#include "host/runtime/streams/streams.h"

namespace ascend::host {
namespace {

struct Update {
  std::shared_ptr<TaskGroup> group;
  std::vector<Launch> launches = {};
};

// Never destroyed: torch_npu destroys graphs from its own static destructors.
auto& groups = *new Handles<std::weak_ptr<TaskGroup>>("task group");
auto& updates = *new std::map<aclrtStream, Update>;
std::mutex updates_mutex;
// So that a launch takes no lock while there is none.
std::atomic<size_t> open_updates{0};

}  // namespace

TaskGroup::~TaskGroup() {
  if (handle_) groups.destroy(handle_);
}

Step TaskGroup::add(const Launch& launch) {
  std::lock_guard lock(mutex_);
  launches_.push_back(launch);
  return [self = shared_from_this(), index = launches_.size() - 1](aclrtStream stream) {
    Launch current = self->at(index);
    current.run = [self, index] { self->at(index).run(); };
    // While it waits for its turn, an update may give it other tensors.
    if (current.kind == Launch::kKernel && !backlog_of(stream)->is_empty()) current.regions = {};
    submit_again(stream, std::move(current));
  };
}

aclrtTaskGrp TaskGroup::publish() {
  groups.create(handle_, weak_from_this());
  return handle_;
}

void TaskGroup::check_can_take(const std::vector<Launch>& launches) const {
  std::lock_guard lock(mutex_);
  const auto is_alike = [](const Launch& a, const Launch& b) { return a.kind == b.kind; };
  if (!std::equal(launches.begin(), launches.end(), launches_.begin(), launches_.end(), is_alike)) {
    fail(ACL_ERROR_RT_INTERNAL_ERROR, "the update has ", launches.size(),
         " launches, and the task group ", launches_.size(),
         ". They must match in number and kind");
  }
}

void TaskGroup::replace(std::vector<Launch> launches) {
  std::lock_guard lock(mutex_);
  launches_.swap(launches);
}

Launch TaskGroup::at(size_t index) const {
  std::lock_guard lock(mutex_);
  return launches_[index];
}

void begin_update(aclrtStream stream, aclrtTaskGrp handle) {
  const auto group = groups.get(handle).lock();
  if (!group) fail(ACL_ERROR_RT_PARAM_INVALID, "the task group's graph has been destroyed");
  std::lock_guard lock(updates_mutex);
  const auto clashes = [&](const auto& open) {
    return open.first == stream || open.second.group == group;
  };
  if (std::any_of(updates.begin(), updates.end(), clashes)) {
    fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "the stream or the group is in an update already");
  }
  updates[stream] = {group};
  open_updates = updates.size();
}

void end_update(aclrtStream stream) {
  std::unique_lock lock(updates_mutex);
  auto ended = updates.extract(stream);
  open_updates = updates.size();
  lock.unlock();
  if (!ended) fail(ACL_ERROR_STREAM_TASK_GROUP_STATUS, "the stream is not in an update");
  const Update update = std::move(ended.mapped());
  update.group->check_can_take(update.launches);
  backlog_of(stream)->in_turn([update] { update.group->replace(update.launches); });
}

bool take_as_update(aclrtStream stream, const Launch& launch) {
  if (open_updates == 0) return false;
  std::lock_guard lock(updates_mutex);
  const auto found = updates.find(stream);
  if (found != updates.end()) found->second.launches.push_back(launch);
  return found != updates.end();
}

}  // namespace ascend::host
