// Turns the host runtime's arguments into Python values. Tensors become zero-copy CPU views.
#pragma once

#include <pybind11/pybind11.h>

#include "host/aclnn/arguments.h"

namespace ascend::bridge {

class ToPython {
 public:
  // `from_dlpack` makes a tensor of a DLPack capsule; `dtypes` maps CANN's codes to torch's dtypes.
  ToPython(pybind11::object from_dlpack, pybind11::dict dtypes)
      : from_dlpack_(std::move(from_dlpack)), dtypes_(std::move(dtypes)) {}

  pybind11::object operator()(const host::Argument& argument) const;
  pybind11::list operator()(const host::Arguments& arguments) const;

 private:
  pybind11::object value(const aclTensor* tensor) const;
  pybind11::object value(const aclScalar* scalar) const;
  pybind11::object value(aclDataType dtype) const;
  template <class T>
  pybind11::object value(const T& other) const;

  pybind11::object from_dlpack_;
  pybind11::dict dtypes_;
};

}  // namespace ascend::bridge
