// What a program that embeds the host runtime may lend it. In Python, host/bridge does.
#pragma once

#include <atomic>
#include <map>
#include <string_view>

#include "host/aclnn/arguments.h"

namespace ascend::host {

using Attributes = std::map<std::string, Argument, std::less<>>;

// Faults are thrown as Error.
class Embedder {
 public:
  // The two phases of an aclnn operator that has no C++ kernel.
  virtual void check(std::string_view name, const Arguments& arguments) = 0;
  virtual void run(std::string_view name, const Arguments& arguments) = 0;
  // An aclop operator that has no C++ kernel. `tensors` holds the inputs, then the outputs.
  virtual void run_aclop(std::string_view name, const Arguments& tensors,
                         const Attributes& attributes) = 0;
  // Told of each launch that passed its checks.
  virtual void observe(std::string_view name, const Arguments& arguments) = 0;

 protected:
  ~Embedder() = default;
};

extern std::atomic<Embedder*> embedder;

// Fails with `status` in a program that lends none.
Embedder& required_embedder(int status);

}  // namespace ascend::host
