// Note [ATB]
// An ATB operation is a call of the Python kernel of its name, in host/kernels/atb_*.py: Setup is
// that kernel's phase 1, and Execute its phase 2. So limits, traces and dry runs apply as to aclnn.
//
// torch_npu drops the status of Execute, and reports a failed Setup without a reason. So a fault
// is thrown, with its message, from where torch_npu would have thrown its own.
#pragma once

#include <deque>
#include <functional>

#include "host/aclnn/descriptors.h"
#include "host/aclnn/entry_point.h"
#include "host/atb/interface.h"

namespace ascend::atb_host {

// Makes a kernel's arguments of ATB's tensors, and owns them until phase 1 has copied them.
class Converter {
 public:
  explicit Converter(const atb::VariantPack* pack = nullptr) : pack_(pack) {}

  // ATB reads a tensor in FRACTAL_NZ as it is stored: [batch, columns / run, rows, run].
  const aclTensor* input(const aclTensor* tensor) { return output(tensor); }
  aclTensor* output(const aclTensor* tensor);
  // Lengths lie in the host's memory. Those of shape [2, batch] are the queries' and the keys'.
  const aclIntArray* lengths(const aclTensor* tensor, int row = 0);

  // These take the pack's tensors in their order. One that the operation lacks is skipped.
  const aclTensor* next(bool is_present = true);
  const aclTensor* next_input(bool is_present = true) { return input(next(is_present)); }
  aclTensor* next_output(bool is_present = true);
  void check_all_taken() const;

  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  const aclTensor* described(const atb::SVector<atb::Tensor>& tensors, size_t& taken);

  const atb::VariantPack* pack_;
  size_t inputs_taken_ = 0, outputs_taken_ = 0;
  std::deque<aclTensor> tensors_;
  std::deque<aclIntArray> arrays_;
};

// Whether a cache is laid out NZ, which on Ascend310P every cache and mask is.
bool is_nz(const aclTensor* cache);

class Operation : public atb::Operation {
 public:
  using Arguments = std::vector<host::CArgument>;
  using Unpack = std::function<Arguments(Converter&)>;

  // `name` lives as long as the process. The C functions, which get no pack, need no `unpack`.
  explicit Operation(const char* name, Unpack unpack = {}) : name_(name), unpack_(unpack) {}
  ~Operation() override { discard(); }

  void prepare(Converter& converter, const Unpack& unpack);
  void launch(atb::Context* context);

  std::string GetName() const override { return name_; }
  atb::Status InferShape(const atb::SVector<atb::TensorDesc>&,
                         atb::SVector<atb::TensorDesc>&) const override;
  uint32_t GetInputNum() const override;
  uint32_t GetOutputNum() const override;
  atb::Status Setup(const atb::VariantPack& pack, uint64_t& workspace_size, atb::Context*) override;
  atb::Status Execute(const atb::VariantPack&, uint8_t*, uint64_t, atb::Context* context) override;

 private:
  void discard();

  const char* name_;
  Unpack unpack_;
  aclOpExecutor* executor_ = nullptr;
};

}  // namespace ascend::atb_host
