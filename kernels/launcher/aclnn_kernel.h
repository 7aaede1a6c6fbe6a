// Launches a two-phase kernel, aclnn or acldvpp, in order with torch_npu's own work.
#pragma once

#include "launcher/prototype.h"

namespace ascend::launcher {

class AclnnKernel {
 public:
  explicit AclnnKernel(Prototype prototype);

  void launch(const py::tuple& arguments);

 private:
  using PhaseTwo = aclnnStatus(void* workspace, uint64_t size, aclOpExecutor*, aclrtStream);
  struct Launch;

  // Symbols are looked up at the first launch, so that a kernel for another SoC costs nothing.
  void find_symbols();

  Prototype prototype_;
  void* phase_one_ = nullptr;
  PhaseTwo* phase_two_ = nullptr;
};

}  // namespace ascend::launcher
