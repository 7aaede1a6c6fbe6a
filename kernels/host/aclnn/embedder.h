// What a program that embeds the host runtime may lend it. In Python, host/bridge does.
#pragma once

#include <atomic>

#include "host/aclnn/call.h"

namespace ascend::host {

// Faults are thrown as Error.
class Embedder {
 public:
  struct Verdict {
    bool resizes;
  };

  // The two phases of an operator that has no C++ kernel.
  virtual Verdict check(const Call& call, const std::string& signature) = 0;
  virtual void run(const Call& call) = 0;
  // Told of each call that passed its checks, on the caller's thread.
  virtual void observe(const Call& call) = 0;

 protected:
  ~Embedder() = default;
};

extern std::atomic<Embedder*> embedder;

}  // namespace ascend::host
