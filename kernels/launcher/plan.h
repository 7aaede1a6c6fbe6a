// Launches one aclnn kernel again and again with one signature, and runs phase 1 only once.
#pragma once

#include "launcher/aclnn_kernel.h"
#include "launcher/signature.h"

namespace ascend::launcher {

class Plan {
 public:
  // The most executors that all plans together keep. Further plans launch as eager calls do.
  static constexpr int kMaxExecutors = 4096;

  explicit Plan(py::object kernel)
      : owner_(std::move(kernel)), kernel_(owner_.cast<AclnnKernel&>()) {}

  // The first call sets the signature. A call with another one is an ordinary launch.
  void launch(const py::tuple& arguments);

 private:
  struct Repeatable;
  struct Replay;

  // NULL if CANN will not repeat it.
  std::shared_ptr<Repeatable> make_repeatable(const py::tuple& arguments, Signature signature);

  py::object owner_;
  AclnnKernel& kernel_;
  // The GIL guards these.
  std::shared_ptr<Repeatable> repeatable_;
  bool was_tried_ = false;
};

}  // namespace ascend::launcher
