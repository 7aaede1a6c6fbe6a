# Generated from "native_functions.yaml" by torch_ascend_ops. Do not edit.
# ruff: noqa: E501, F401, I001, RUF100, SIM102
# fmt: off
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

import torch_ascend_ops._operator as _support
import torch_ascend_ops._ops.masked_fill as _masked_fill_module


# aten::masked_fill_.Scalar
_aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar = _support.AclnnKernel(
    "aclnnInplaceMaskedFillScalar",
    [("Tensor!", "selfRef"), ("Tensor", "mask"), ("Scalar", "value")],
)
_aten_masked_fill__Scalar_self_dtypes = {
    torch.bool,
    torch.int8,
    torch.int32,
    torch.int64,
    torch.float16,
    torch.bfloat16,
    torch.float32,
}
_aten_masked_fill__Scalar_original = _support.Original()


def _aten_masked_fill__Scalar_check(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> None:
    if mask.shape != self.shape:
        _support.require_broadcasts_to("aten::masked_fill_.Scalar", "mask", mask, self.shape)


def _aten_masked_fill__Scalar_fake(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> Tensor:
    _aten_masked_fill__Scalar_check(self, mask, value)
    return self


def _aten_masked_fill__Scalar_real(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> Tensor:
    if _support.needs_torch_npu(self, mask):
        return _aten_masked_fill__Scalar_original(self, mask, value)
    _aten_masked_fill__Scalar_check(self, mask, value)
    if (
        self.dtype in _aten_masked_fill__Scalar_self_dtypes
        and self.dim() <= 8
        and mask.dtype is torch.bool
        and _masked_fill_module.takes_scalar(self, mask, value)
    ):
        _aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar(self, mask, value)
        return self
    return _masked_fill_module.fill(self, mask, value)


# aten::masked_fill_.Tensor
_aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor = _support.AclnnKernel(
    "aclnnInplaceMaskedFillTensor",
    [("Tensor!", "selfRef"), ("Tensor", "mask"), ("Tensor", "value")],
)
_aten_masked_fill__Tensor_self_dtypes = {
    torch.bool,
    torch.int8,
    torch.int32,
    torch.int64,
    torch.float16,
    torch.bfloat16,
    torch.float32,
}
_aten_masked_fill__Tensor_value_dtypes = {
    torch.bool,
    torch.int8,
    torch.int32,
    torch.int64,
    torch.float16,
    torch.bfloat16,
    torch.float32,
}
_aten_masked_fill__Tensor_original = _support.Original()


def _aten_masked_fill__Tensor_check(self: Tensor, mask: Tensor, value: Tensor) -> None:
    _masked_fill_module.check_value(self, mask, value)
    if value.dim() != 0:
        _support.wrong_shape("aten::masked_fill_.Tensor", "value", value, "[]")
    if mask.shape != self.shape:
        _support.require_broadcasts_to("aten::masked_fill_.Tensor", "mask", mask, self.shape)


def _aten_masked_fill__Tensor_fake(self: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    _aten_masked_fill__Tensor_check(self, mask, value)
    return self


def _aten_masked_fill__Tensor_real(self: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    if _support.needs_torch_npu(self, mask, value):
        return _aten_masked_fill__Tensor_original(self, mask, value)
    _aten_masked_fill__Tensor_check(self, mask, value)
    if (
        self.dtype in _aten_masked_fill__Tensor_self_dtypes
        and self.dim() <= 8
        and mask.dtype is torch.bool
        and value.dtype in _aten_masked_fill__Tensor_value_dtypes
        and _masked_fill_module.takes_tensor(self, mask, value)
    ):
        if _support.soc_family() in ("Ascend910A", "Ascend910B", "Ascend910_93", "Ascend950"):
            _aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor(self, mask, value)
            return self
    return _masked_fill_module.fill(self, mask, value)


# aten::masked_fill.Scalar
_aten_masked_fill_Scalar_original = _support.Original()


def _aten_masked_fill_Scalar_outputs(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> Any:
    out = self.new_empty(_support.broadcast_shape(self, mask), dtype=self.dtype)
    return out


def _aten_masked_fill_Scalar_fake(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> Tensor:
    out = _aten_masked_fill_Scalar_outputs(self, mask, value)
    return out


def _aten_masked_fill_Scalar_real(
    self: Tensor,
    mask: Tensor,
    value: bool | int | float | complex,
) -> Tensor:
    if _support.needs_torch_npu(self, mask):
        return _aten_masked_fill_Scalar_original(self, mask, value)
    return _masked_fill_module.filled_copy(self, mask, value)


# aten::masked_fill.Tensor
_aten_masked_fill_Tensor_original = _support.Original()


def _aten_masked_fill_Tensor_check(self: Tensor, mask: Tensor, value: Tensor) -> None:
    _masked_fill_module.check_value(self, mask, value)
    if value.dim() != 0:
        _support.wrong_shape("aten::masked_fill.Tensor", "value", value, "[]")


def _aten_masked_fill_Tensor_outputs(self: Tensor, mask: Tensor, value: Tensor) -> Any:
    out = self.new_empty(_support.broadcast_shape(self, mask), dtype=self.dtype)
    return out


def _aten_masked_fill_Tensor_fake(self: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    _aten_masked_fill_Tensor_check(self, mask, value)
    out = _aten_masked_fill_Tensor_outputs(self, mask, value)
    return out


def _aten_masked_fill_Tensor_real(self: Tensor, mask: Tensor, value: Tensor) -> Tensor:
    if _support.needs_torch_npu(self, mask, value):
        return _aten_masked_fill_Tensor_original(self, mask, value)
    _aten_masked_fill_Tensor_check(self, mask, value)
    return _masked_fill_module.filled_copy(self, mask, value)


OPERATORS = (
    _support.Operator(
        namespace="aten",
        schema="masked_fill_.Scalar(Tensor(a!) self, Tensor mask, Scalar value) -> Tensor(a!)",
        kernel=_aten_masked_fill__Scalar_real,
        fake=_aten_masked_fill__Scalar_fake,
        original=_aten_masked_fill__Scalar_original,
    ),
    _support.Operator(
        namespace="aten",
        schema="masked_fill_.Tensor(Tensor(a!) self, Tensor mask, Tensor value) -> Tensor(a!)",
        kernel=_aten_masked_fill__Tensor_real,
        fake=_aten_masked_fill__Tensor_fake,
        original=_aten_masked_fill__Tensor_original,
    ),
    _support.Operator(
        namespace="aten",
        schema="masked_fill.Scalar(Tensor self, Tensor mask, Scalar value) -> Tensor",
        kernel=_aten_masked_fill_Scalar_real,
        fake=_aten_masked_fill_Scalar_fake,
        original=_aten_masked_fill_Scalar_original,
    ),
    _support.Operator(
        namespace="aten",
        schema="masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor",
        kernel=_aten_masked_fill_Tensor_real,
        fake=_aten_masked_fill_Tensor_fake,
        original=_aten_masked_fill_Tensor_original,
    ),
)
