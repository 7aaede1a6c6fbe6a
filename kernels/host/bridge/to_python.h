// Turns the host runtime's arguments into Python values. Tensors become zero-copy CPU views.
#pragma once

#include <pybind11/pybind11.h>

#include "host/aclnn/arguments.h"
#include "host/bridge/view_pool.h"

namespace ascend::bridge {

class ToPython {
 public:
  // `from_dlpack` makes a tensor of a DLPack capsule; `dtypes` maps CANN's codes to torch's dtypes.
  // `from_bytes` labels a uint8 tensor with a dtype that DLPack cannot bring to torch.
  ToPython(pybind11::object from_dlpack, pybind11::object from_bytes, pybind11::dict dtypes)
      : from_dlpack_(std::move(from_dlpack)),
        from_bytes_(std::move(from_bytes)),
        dtypes_(std::move(dtypes)) {}

  // With a `loan`, the views are for the time of one launch: see Note [Reused views].
  using Loan = ViewPool::Loan;
  pybind11::object operator()(const host::Argument& argument, Loan* loan = nullptr) const;
  pybind11::list operator()(const host::Arguments& arguments, Loan* loan = nullptr) const;

 private:
  pybind11::object new_view(const aclTensor* tensor) const;
  pybind11::object value(const aclTensor* tensor, Loan* loan) const;
  pybind11::object value(const aclScalar* scalar, Loan*) const;
  pybind11::object value(aclDataType dtype, Loan*) const;
  template <class T>
  pybind11::object value(const T& other, Loan* loan) const;

  pybind11::object from_dlpack_, from_bytes_;
  pybind11::dict dtypes_;
};

}  // namespace ascend::bridge
