// Note [Reused views]
// Making and freeing a kernel's CPU tensors takes longer than a small kernel does. A model's
// weights stay put, and torch_npu's allocator hands out the same addresses at each step, so the
// views of one launch are kept for a later one. A kept view owns no memory, and is lent only for
// an operand that it describes. Everything here needs the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <array>
#include <vector>

#include "host/aclnn/descriptors.h"

namespace ascend::bridge {

class ViewPool {
 public:
  // `implementation_offset` is where a Python tensor holds its C++ one.
  explicit ViewPool(size_t implementation_offset) : implementation_offset_(implementation_offset) {}

  // The views of one launch.
  class Loan {
   public:
    // `elements` counts those of all its operands.
    Loan(ViewPool& pool, int64_t elements);
    // A kept view of `tensor`, or else make().
    template <class Make>
    pybind11::object view_of(const aclTensor& tensor, const Make& make) {
      if (lent_.size() == most_lent_ || tensor.numel() == 0) return make();
      const size_t place = place_of(tensor);
      pybind11::object view = take(place, tensor);
      return lent_.emplace_back(Lent{place, &tensor, view ? std::move(view) : make()}).view;
    }
    // Keeps the views that the kernel has neither altered nor held on to.
    void give_back();

   private:
    // An optimiser's long lists would push everything else out.
    static constexpr size_t kMostLent = 16;
    // A larger launch gains nothing, and views kept among its temporaries would fragment the heap.
    static constexpr int64_t kMaxElements = 1 << 18;

    struct Lent {
      size_t place;
      const aclTensor* tensor;
      pybind11::object view;
    };

    size_t place_of(const aclTensor& tensor) const;
    pybind11::object take(size_t place, const aclTensor& tensor);

    ViewPool& pool_;
    const size_t most_lent_;
    // A tensor that was made in inference mode cannot be written outside it.
    const bool is_inference_;
    std::vector<Lent> lent_;
  };

 private:
  struct Kept {
    aclDataType dtype;
    bool is_inference;
    pybind11::object view;
  };

  bool has_layout(pybind11::handle view, const aclTensor& tensor) const;

  const size_t implementation_offset_;
  const pybind11::str requires_grad_{"requires_grad"};
  // A new view evicts the one at its place.
  std::array<Kept, 1 << 12> kept_{};
};

}  // namespace ascend::bridge
