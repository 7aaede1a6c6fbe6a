// Turns the host runtime's arguments into Python values. Tensors become zero-copy CPU views.
#pragma once

#include <pybind11/pybind11.h>

#include "host/aclnn/arguments.h"

namespace ascend::bridge {

class ToPython {
 public:
  // `from_dlpack` makes a tensor of a DLPack capsule; `dtypes` maps CANN's codes to torch's dtypes.
  // `from_bytes` labels a uint8 tensor with a dtype that DLPack cannot bring to torch.
  ToPython(pybind11::object from_dlpack, pybind11::object from_bytes, pybind11::dict dtypes)
      : from_dlpack_(std::move(from_dlpack)),
        from_bytes_(std::move(from_bytes)),
        dtypes_(std::move(dtypes)) {}

  pybind11::object operator()(const host::Argument& argument) const;
  pybind11::list operator()(const host::Arguments& arguments) const;

 private:
  pybind11::object value(const aclTensor* tensor) const;
  pybind11::object value(const aclScalar* scalar) const;
  pybind11::object value(aclDataType dtype) const;
  template <class T>
  pybind11::object value(const T& other) const;

  pybind11::object from_dlpack_, from_bytes_;
  pybind11::dict dtypes_;
};

}  // namespace ascend::bridge
