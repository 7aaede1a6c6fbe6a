// A task group is a run of captured launches that the caller can replace between replays, or during
// one. That is how attention gets new sequence lengths, which are arguments and not tensors.
#pragma once

#include <mutex>

#include "host/runtime/graphs/graph.h"

namespace ascend::host {

class TaskGroup : public std::enable_shared_from_this<TaskGroup> {
 public:
  ~TaskGroup();

  // Returns the step that submits the launch, or whichever has taken its place by its turn.
  Step add(const Launch& launch);
  // Returns its handle, which is live for as long as the group is.
  aclrtTaskGrp publish();

  void check_can_take(const std::vector<Launch>& launches) const;
  void replace(std::vector<Launch> launches);

 private:
  Launch at(size_t index) const;

  mutable std::mutex mutex_;
  std::vector<Launch> launches_;
  aclrtTaskGrp handle_ = nullptr;
};

// Between these two, the stream's launches do not run: they replace those of the group.
void begin_update(aclrtStream stream, aclrtTaskGrp group);
void end_update(aclrtStream stream);
// False if the stream is not between them.
bool take_as_update(aclrtStream stream, const Launch& launch);

}  // namespace ascend::host
