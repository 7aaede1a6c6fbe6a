// Remembers the calls that passed phase 1, so that a repeat is not checked in Python again.
#pragma once

#include <mutex>
#include <unordered_map>

#include "host/aclnn/embedder.h"

namespace ascend::bridge {

class Verdicts {
 public:
  using Verdict = host::Embedder::Verdict;

  std::optional<Verdict> find(const std::string& signature) {
    std::lock_guard lock(mutex_);
    const auto found = verdicts_.find(signature);
    return found == verdicts_.end() ? std::nullopt : std::optional(found->second);
  }

  void add(const std::string& signature, Verdict verdict) {
    std::lock_guard lock(mutex_);
    if (verdicts_.size() == kLimit || bytes_ > kMaxBytes) verdicts_.clear(), bytes_ = 0;
    verdicts_.emplace(signature, verdict);
    bytes_ += signature.size();
  }

  void clear() {
    std::lock_guard lock(mutex_);
    verdicts_.clear(), bytes_ = 0;
  }

 private:
  // An optimiser's lists are long, and its step size is new at every step.
  static constexpr size_t kLimit = 1 << 14, kMaxBytes = 1 << 24;

  std::mutex mutex_;
  std::unordered_map<std::string, Verdict> verdicts_;
  size_t bytes_ = 0;
};

}  // namespace ascend::bridge
