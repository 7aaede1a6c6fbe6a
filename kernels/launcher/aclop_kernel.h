// Launches an aclop kernel. Tensors are its inputs and outputs, and must be contiguous; the other
// parameters are its attributes, by name.
#pragma once

#include "launcher/prototype.h"

namespace ascend::launcher {

class AclopKernel {
 public:
  explicit AclopKernel(Prototype prototype) : prototype_(std::move(prototype)) {}

  const std::string& name() const { return prototype_.name; }

  void launch(const py::tuple& arguments) const;

 private:
  void run(const py::tuple& arguments) const;

  Prototype prototype_;
};

}  // namespace ascend::launcher
