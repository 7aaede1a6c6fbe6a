# Generated from "native_functions.yaml" by torch_ascend_ops. Do not edit.
# ruff: noqa: E501, E714, F401, I001, RUF100, SIM102
# mypy: no-warn-return-any
# fmt: off
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

import torch_ascend_ops._operator as _support
import torch_ascend_ops._ops.ciou as _ciou_module
import torch_ascend_ops._ops.ciou_formula as _ciou_formula_module
import torch_ascend_ops._ops.ciou_loss as _ciou_loss_module
import torch_ascend_ops._ops.jpeg as _jpeg_module
import torch_ascend_ops._ops.masked_fill as _masked_fill_module
import torch_ascend_ops._ops.npu_ciou as _npu_ciou_module
import torch_ascend_ops._ops.qwen2vl as _qwen2vl_module


# aten::masked_fill_.Scalar
_aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar_prototype = _support.Prototype(
    "aclnnInplaceMaskedFillScalar",
    [("Tensor!", "selfRef"), ("Tensor", "mask"), ("Scalar", "value")],
)
_aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar = _aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar_prototype.launcher()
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
_aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor_prototype = _support.Prototype(
    "aclnnInplaceMaskedFillTensor",
    [("Tensor!", "selfRef"), ("Tensor", "mask"), ("Tensor", "value")],
    socs=("Ascend910A", "Ascend910B", "Ascend910_93", "Ascend950"),
)
_aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor = _aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor_prototype.launcher()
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


# torch_ascend_ops::_ciou_forward
_ciou_forward_aclnnCIoU_prototype = _support.Prototype(
    "aclnnCIoU",
    [
        ("Tensor", "bBoxes"),
        ("Tensor", "gtBoxes"),
        ("bool", "trans"),
        ("bool", "isCross"),
        ("str", "mode"),
        ("Tensor!", "overlap"),
        ("Tensor!", "atanSub"),
    ],
    results=(5, 6),
    socs=("Ascend950",),
)
_ciou_forward_aclnnCIoU = _ciou_forward_aclnnCIoU_prototype.launcher()
_ciou_forward_CIoU_prototype = _support.Prototype(
    "CIoU",
    [
        ("Tensor", "bboxes"),
        ("Tensor", "gtboxes"),
        ("bool", "trans"),
        ("bool", "is_cross"),
        ("str", "mode"),
        ("bool", "atan_sub_flag"),
        ("Tensor!", "overlap"),
        ("Tensor!", "atan_sub"),
    ],
    results=(6, 7),
    is_aclop=True,
)
_ciou_forward_CIoU = _ciou_forward_CIoU_prototype.launcher()
_ciou_forward_boxes_dtypes = {torch.float16, torch.float32}


def _ciou_forward_check(boxes: Tensor, gtboxes: Tensor, trans: bool, mode: str) -> None:
    if boxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_forward", "boxes", boxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_forward", "gtboxes", gtboxes, "[4, N]")
    size_N = boxes.shape[-1]
    if boxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_forward",
            "boxes",
            boxes,
            "[4, N]",
            (4, size_N),
        )
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_forward",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )


def _ciou_forward_outputs(
    boxes: Tensor,
    gtboxes: Tensor,
    trans: bool,
    mode: str,
) -> Any:
    size_N = boxes.shape[-1]
    overlap = boxes.new_empty((1, size_N), dtype=boxes.dtype)
    atan_sub = boxes.new_empty((1, size_N), dtype=boxes.dtype)
    return overlap, atan_sub


def _ciou_forward_fake(
    boxes: Tensor,
    gtboxes: Tensor,
    trans: bool,
    mode: str,
) -> tuple[Tensor, Tensor]:
    _ciou_forward_check(boxes, gtboxes, trans, mode)
    overlap, atan_sub = _ciou_forward_outputs(boxes, gtboxes, trans, mode)
    return overlap, atan_sub


def _ciou_forward_real(
    boxes: Tensor,
    gtboxes: Tensor,
    trans: bool,
    mode: str,
) -> tuple[Tensor, Tensor]:
    _ciou_forward_check(boxes, gtboxes, trans, mode)
    if (
        boxes.dtype in _ciou_forward_boxes_dtypes
        and gtboxes.dtype is boxes.dtype
        and _ciou_module.has_kernel(boxes, gtboxes, trans, mode)
    ):
        if _support.soc_family() in ("Ascend950",):
            overlap, atan_sub = _ciou_forward_outputs(boxes, gtboxes, trans, mode)
            _ciou_forward_aclnnCIoU(boxes, gtboxes, trans, False, mode, overlap, atan_sub)
            return overlap, atan_sub
        overlap, atan_sub = _ciou_forward_outputs(boxes, gtboxes, trans, mode)
        _ciou_forward_CIoU(
            boxes.contiguous(),
            gtboxes.contiguous(),
            trans,
            False,
            mode,
            True,
            overlap,
            atan_sub,
        )
        return overlap, atan_sub
    return _ciou_formula_module.forward(boxes, gtboxes, trans, mode)


# torch_ascend_ops::_ciou_backward
_ciou_backward_CIoUGrad_prototype = _support.Prototype(
    "CIoUGrad",
    [
        ("Tensor", "dy"),
        ("Tensor", "bboxes"),
        ("Tensor", "gtboxes"),
        ("Tensor", "atan_sub"),
        ("bool", "trans"),
        ("bool", "is_cross"),
        ("str", "mode"),
        ("Tensor!", "dbboxes"),
        ("Tensor!", "dgtboxes"),
    ],
    results=(7, 8),
    socs=("Ascend910A", "Ascend910B", "Ascend910_93"),
    is_aclop=True,
)
_ciou_backward_CIoUGrad = _ciou_backward_CIoUGrad_prototype.launcher()


def _ciou_backward_check(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    trans: bool,
    mode: str,
) -> None:
    if grad.dim() != 1:
        _support.wrong_shape("torch_ascend_ops::_ciou_backward", "grad", grad, "[N]")
    if boxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_backward", "boxes", boxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_backward", "gtboxes", gtboxes, "[4, N]")
    if atan_sub.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_backward", "atan_sub", atan_sub, "[1, N]")
    size_N = grad.shape[-1]
    if grad.shape != (size_N,):
        _support.wrong_shape("torch_ascend_ops::_ciou_backward", "grad", grad, "[N]", (size_N,))
    if boxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_backward",
            "boxes",
            boxes,
            "[4, N]",
            (4, size_N),
        )
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_backward",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )
    if atan_sub.shape != (1, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_backward",
            "atan_sub",
            atan_sub,
            "[1, N]",
            (1, size_N),
        )


def _ciou_backward_outputs(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    trans: bool,
    mode: str,
) -> Any:
    grad_boxes = grad.new_empty(boxes.shape, dtype=grad.dtype)
    grad_gtboxes = grad.new_empty(boxes.shape, dtype=grad.dtype)
    return grad_boxes, grad_gtboxes


def _ciou_backward_fake(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    trans: bool,
    mode: str,
) -> tuple[Tensor, Tensor]:
    _ciou_backward_check(grad, boxes, gtboxes, atan_sub, trans, mode)
    grad_boxes, grad_gtboxes = _ciou_backward_outputs(
        grad,
        boxes,
        gtboxes,
        atan_sub,
        trans,
        mode,
    )
    return grad_boxes, grad_gtboxes


def _ciou_backward_real(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    trans: bool,
    mode: str,
) -> tuple[Tensor, Tensor]:
    _ciou_backward_check(grad, boxes, gtboxes, atan_sub, trans, mode)
    if (
        grad.dtype is torch.float32
        and boxes.dtype is torch.float32
        and gtboxes.dtype is torch.float32
        and atan_sub.dtype is torch.float32
        and _ciou_module.has_gradient_kernel(grad, boxes, gtboxes, atan_sub, trans, mode)
    ):
        if _support.soc_family() in ("Ascend910A", "Ascend910B", "Ascend910_93"):
            grad_boxes, grad_gtboxes = _ciou_backward_outputs(
                grad,
                boxes,
                gtboxes,
                atan_sub,
                trans,
                mode,
            )
            _ciou_backward_CIoUGrad(
                grad.contiguous(),
                boxes.contiguous(),
                gtboxes.contiguous(),
                atan_sub.contiguous(),
                trans,
                False,
                mode,
                grad_boxes,
                grad_gtboxes,
            )
            return grad_boxes, grad_gtboxes
    return _ciou_formula_module.backward(grad, boxes, gtboxes, atan_sub, trans, mode)


# torch_ascend_ops::_ciou
_ciou_boxes_dtypes = {torch.float32, torch.float64}


def _ciou_check(boxes: Tensor, gtboxes: Tensor, trans: bool) -> None:
    if boxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou", "boxes", boxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou", "gtboxes", gtboxes, "[4, N]")
    size_N = boxes.shape[-1]
    if boxes.shape != (4, size_N):
        _support.wrong_shape("torch_ascend_ops::_ciou", "boxes", boxes, "[4, N]", (4, size_N))
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )
    if not (boxes.dtype in _ciou_boxes_dtypes and gtboxes.dtype is boxes.dtype):
        _support.refuse(
            "torch_ascend_ops::_ciou",
            "boxes: float32, float64; gtboxes: as boxes",
            boxes=boxes,
            gtboxes=gtboxes,
        )


def _ciou_outputs(boxes: Tensor, gtboxes: Tensor, trans: bool) -> Any:
    size_N = boxes.shape[-1]
    score = boxes.new_empty((size_N,), dtype=boxes.dtype)
    atan_sub = boxes.new_empty((size_N,), dtype=boxes.dtype)
    return score, atan_sub


def _ciou_fake(boxes: Tensor, gtboxes: Tensor, trans: bool) -> tuple[Tensor, Tensor]:
    _ciou_check(boxes, gtboxes, trans)
    score, atan_sub = _ciou_outputs(boxes, gtboxes, trans)
    return score, atan_sub


def _ciou_real(boxes: Tensor, gtboxes: Tensor, trans: bool) -> tuple[Tensor, Tensor]:
    _ciou_check(boxes, gtboxes, trans)
    return _ciou_module.forward(boxes, gtboxes, trans)


def _ciou_setup(ctx: Any, inputs: Any, output: Any) -> None:
    _support.save(ctx, {
        "boxes": inputs[0],
        "gtboxes": inputs[1],
        "atan_sub": output[1],
        "trans": inputs[2],
    })
    _support.mark_constant(ctx, output[1])


def _ciou_gradients(ctx: Any, grad_score: Any, grad_atan_sub: Any) -> Any:
    saved = _support.saved(ctx)
    grad_boxes, grad_gtboxes = _ciou_module.backward(
        grad_score,
        saved["boxes"],
        saved["gtboxes"],
        saved["atan_sub"],
        saved["trans"],
    )
    return _support.needed(ctx, grad_boxes, grad_gtboxes, None)


# torch_ascend_ops::_ciou_loss


def _ciou_loss_check(boxes: Tensor, gtboxes: Tensor, eps: float) -> None:
    if boxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_loss", "boxes", boxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_loss", "gtboxes", gtboxes, "[4, N]")
    size_N = boxes.shape[-1]
    if boxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss",
            "boxes",
            boxes,
            "[4, N]",
            (4, size_N),
        )
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )
    if not (boxes.dtype is torch.float32 and gtboxes.dtype is torch.float32):
        _support.refuse(
            "torch_ascend_ops::_ciou_loss",
            "boxes: float32; gtboxes: float32",
            boxes=boxes,
            gtboxes=gtboxes,
        )


def _ciou_loss_outputs(boxes: Tensor, gtboxes: Tensor, eps: float) -> Any:
    size_N = boxes.shape[-1]
    loss = boxes.new_empty((size_N,), dtype=boxes.dtype)
    atan_sub = boxes.new_empty((size_N,), dtype=boxes.dtype)
    ordinary = boxes.new_empty((size_N,), dtype=torch.bool)
    return loss, atan_sub, ordinary


def _ciou_loss_fake(
    boxes: Tensor,
    gtboxes: Tensor,
    eps: float,
) -> tuple[Tensor, Tensor, Tensor]:
    _ciou_loss_check(boxes, gtboxes, eps)
    loss, atan_sub, ordinary = _ciou_loss_outputs(boxes, gtboxes, eps)
    return loss, atan_sub, ordinary


def _ciou_loss_real(
    boxes: Tensor,
    gtboxes: Tensor,
    eps: float,
) -> tuple[Tensor, Tensor, Tensor]:
    _ciou_loss_check(boxes, gtboxes, eps)
    return _ciou_loss_module.forward(boxes, gtboxes, eps)


def _ciou_loss_setup(ctx: Any, inputs: Any, output: Any) -> None:
    _support.save(ctx, {
        "boxes": inputs[0],
        "gtboxes": inputs[1],
        "atan_sub": output[1],
        "ordinary": output[2],
        "eps": inputs[2],
    })
    _support.mark_constant(ctx, output[1], output[2])


def _ciou_loss_gradients(
    ctx: Any,
    grad_loss: Any,
    grad_atan_sub: Any,
    grad_ordinary: Any,
) -> Any:
    saved = _support.saved(ctx)
    grad_boxes, grad_gtboxes = torch.ops.torch_ascend_ops._ciou_loss_backward.default(
        grad_loss,
        saved["boxes"],
        saved["gtboxes"],
        saved["atan_sub"],
        saved["ordinary"],
        saved["eps"],
    )
    return _support.needed(ctx, grad_boxes, grad_gtboxes, None)


# torch_ascend_ops::_ciou_loss_backward


def _ciou_loss_backward_check(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    ordinary: Tensor,
    eps: float,
) -> None:
    if grad.dim() != 1:
        _support.wrong_shape("torch_ascend_ops::_ciou_loss_backward", "grad", grad, "[N]")
    if boxes.dim() != 2:
        _support.wrong_shape("torch_ascend_ops::_ciou_loss_backward", "boxes", boxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "gtboxes",
            gtboxes,
            "[4, N]",
        )
    if atan_sub.dim() != 1:
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "atan_sub",
            atan_sub,
            "[N]",
        )
    if ordinary.dim() != 1:
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "ordinary",
            ordinary,
            "[N]",
        )
    size_N = grad.shape[-1]
    if grad.shape != (size_N,):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "grad",
            grad,
            "[N]",
            (size_N,),
        )
    if boxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "boxes",
            boxes,
            "[4, N]",
            (4, size_N),
        )
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )
    if atan_sub.shape != (size_N,):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "atan_sub",
            atan_sub,
            "[N]",
            (size_N,),
        )
    if ordinary.shape != (size_N,):
        _support.wrong_shape(
            "torch_ascend_ops::_ciou_loss_backward",
            "ordinary",
            ordinary,
            "[N]",
            (size_N,),
        )
    if not (
        grad.dtype is torch.float32
        and boxes.dtype is torch.float32
        and gtboxes.dtype is torch.float32
        and atan_sub.dtype is torch.float32
        and ordinary.dtype is torch.bool
    ):
        _support.refuse(
            "torch_ascend_ops::_ciou_loss_backward",
            "grad: float32; boxes: float32; gtboxes: float32; atan_sub: float32; ordinary: bool",
            grad=grad,
            boxes=boxes,
            gtboxes=gtboxes,
            atan_sub=atan_sub,
            ordinary=ordinary,
        )


def _ciou_loss_backward_outputs(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    ordinary: Tensor,
    eps: float,
) -> Any:
    grad_boxes = grad.new_empty(boxes.shape, dtype=grad.dtype)
    grad_gtboxes = grad.new_empty(boxes.shape, dtype=grad.dtype)
    return grad_boxes, grad_gtboxes


def _ciou_loss_backward_fake(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    ordinary: Tensor,
    eps: float,
) -> tuple[Tensor, Tensor]:
    _ciou_loss_backward_check(grad, boxes, gtboxes, atan_sub, ordinary, eps)
    grad_boxes, grad_gtboxes = _ciou_loss_backward_outputs(
        grad,
        boxes,
        gtboxes,
        atan_sub,
        ordinary,
        eps,
    )
    return grad_boxes, grad_gtboxes


def _ciou_loss_backward_real(
    grad: Tensor,
    boxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor,
    ordinary: Tensor,
    eps: float,
) -> tuple[Tensor, Tensor]:
    _ciou_loss_backward_check(grad, boxes, gtboxes, atan_sub, ordinary, eps)
    return _ciou_loss_module.backward(grad, boxes, gtboxes, atan_sub, ordinary, eps)


# npu::_npu_ciou
_npu__npu_ciou_input_dtypes = {torch.float16, torch.float32}
_npu__npu_ciou_gtboxes_dtypes = {torch.float16, torch.float32}
_npu__npu_ciou_original = _support.Original()


def _npu__npu_ciou_check(
    input: Tensor,
    gtboxes: Tensor,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
    atan_sub_flag: bool = False,
) -> None:
    if input.dim() != 2:
        _support.wrong_shape("npu::_npu_ciou", "input", input, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("npu::_npu_ciou", "gtboxes", gtboxes, "[4, N]")
    size_N = input.shape[-1]
    if input.shape != (4, size_N):
        _support.wrong_shape("npu::_npu_ciou", "input", input, "[4, N]", (4, size_N))
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape("npu::_npu_ciou", "gtboxes", gtboxes, "[4, N]", (4, size_N))
    if not (
        input.dtype in _npu__npu_ciou_input_dtypes
        and gtboxes.dtype in _npu__npu_ciou_gtboxes_dtypes
    ):
        _support.refuse(
            "npu::_npu_ciou",
            "input: float16, float32; gtboxes: float16, float32",
            input=input,
            gtboxes=gtboxes,
        )


def _npu__npu_ciou_outputs(
    input: Tensor,
    gtboxes: Tensor,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
    atan_sub_flag: bool = False,
) -> Any:
    return _npu_ciou_module.outputs(input, gtboxes, trans, is_cross, mode, atan_sub_flag)


def _npu__npu_ciou_fake(
    input: Tensor,
    gtboxes: Tensor,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
    atan_sub_flag: bool = False,
) -> tuple[Tensor, Tensor]:
    _npu__npu_ciou_check(input, gtboxes, trans, is_cross, mode, atan_sub_flag)
    out0, out1 = _npu__npu_ciou_outputs(
        input,
        gtboxes,
        trans,
        is_cross,
        mode,
        atan_sub_flag,
    )
    return out0, out1


def _npu__npu_ciou_real(
    input: Tensor,
    gtboxes: Tensor,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
    atan_sub_flag: bool = False,
) -> tuple[Tensor, Tensor]:
    if _support.needs_torch_npu(input, gtboxes):
        return _npu__npu_ciou_original(input, gtboxes, trans, is_cross, mode, atan_sub_flag)
    _npu__npu_ciou_check(input, gtboxes, trans, is_cross, mode, atan_sub_flag)
    return _npu_ciou_module.forward(input, gtboxes, trans, is_cross, mode, atan_sub_flag)


# npu::npu_ciou_backward
_npu_npu_ciou_backward_bboxes_dtypes = {torch.float16, torch.float32}
_npu_npu_ciou_backward_gtboxes_dtypes = {torch.float16, torch.float32}
_npu_npu_ciou_backward_original = _support.Original()


def _npu_npu_ciou_backward_check(
    grad: Tensor,
    bboxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor | None,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
) -> None:
    if bboxes.dim() != 2:
        _support.wrong_shape("npu::npu_ciou_backward", "bboxes", bboxes, "[4, N]")
    if gtboxes.dim() != 2:
        _support.wrong_shape("npu::npu_ciou_backward", "gtboxes", gtboxes, "[4, N]")
    size_N = bboxes.shape[-1]
    if bboxes.shape != (4, size_N):
        _support.wrong_shape("npu::npu_ciou_backward", "bboxes", bboxes, "[4, N]", (4, size_N))
    if gtboxes.shape != (4, size_N):
        _support.wrong_shape(
            "npu::npu_ciou_backward",
            "gtboxes",
            gtboxes,
            "[4, N]",
            (4, size_N),
        )
    if atan_sub is not None and atan_sub.shape != (1, size_N):
        _support.wrong_shape(
            "npu::npu_ciou_backward",
            "atan_sub",
            atan_sub,
            "[1, N]",
            (1, size_N),
        )
    if not (
        bboxes.dtype in _npu_npu_ciou_backward_bboxes_dtypes
        and gtboxes.dtype in _npu_npu_ciou_backward_gtboxes_dtypes
    ):
        _support.refuse(
            "npu::npu_ciou_backward",
            "bboxes: float16, float32; gtboxes: float16, float32",
            grad=grad,
            bboxes=bboxes,
            gtboxes=gtboxes,
            atan_sub=atan_sub,
        )


def _npu_npu_ciou_backward_outputs(
    grad: Tensor,
    bboxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor | None,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
) -> Any:
    out0 = grad.new_empty(bboxes.shape, dtype=bboxes.dtype)
    out1 = grad.new_empty(gtboxes.shape, dtype=gtboxes.dtype)
    return out0, out1


def _npu_npu_ciou_backward_fake(
    grad: Tensor,
    bboxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor | None,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
) -> tuple[Tensor, Tensor]:
    _npu_npu_ciou_backward_check(grad, bboxes, gtboxes, atan_sub, trans, is_cross, mode)
    out0, out1 = _npu_npu_ciou_backward_outputs(
        grad,
        bboxes,
        gtboxes,
        atan_sub,
        trans,
        is_cross,
        mode,
    )
    return out0, out1


def _npu_npu_ciou_backward_real(
    grad: Tensor,
    bboxes: Tensor,
    gtboxes: Tensor,
    atan_sub: Tensor | None,
    trans: bool = False,
    is_cross: bool = True,
    mode: int = 0,
) -> tuple[Tensor, Tensor]:
    if _support.needs_torch_npu(grad, bboxes, gtboxes, atan_sub):
        return _npu_npu_ciou_backward_original(
            grad,
            bboxes,
            gtboxes,
            atan_sub,
            trans,
            is_cross,
            mode,
        )
    _npu_npu_ciou_backward_check(grad, bboxes, gtboxes, atan_sub, trans, is_cross, mode)
    return _npu_ciou_module.backward(grad, bboxes, gtboxes, atan_sub, trans, is_cross, mode)


# torch_ascend_ops::_dvpp_decode_jpeg
_dvpp_decode_jpeg_acldvppDecodeJpeg_prototype = _support.Prototype(
    "acldvppDecodeJpeg",
    [
        ("Tensor", "self"),
        ("uint32", "channels"),
        ("bool", "tryRecoverTruncated"),
        ("Tensor!", "out"),
    ],
    results=(3,),
)
_dvpp_decode_jpeg_acldvppDecodeJpeg = _dvpp_decode_jpeg_acldvppDecodeJpeg_prototype.launcher()


def _dvpp_decode_jpeg_check(
    file: Tensor,
    channels: int,
    height: int,
    width: int,
) -> None:
    if file.dim() != 1:
        _support.wrong_shape("torch_ascend_ops::_dvpp_decode_jpeg", "file", file, "[N]")
    size_N = file.shape[-1]
    if file.shape != (size_N,):
        _support.wrong_shape(
            "torch_ascend_ops::_dvpp_decode_jpeg",
            "file",
            file,
            "[N]",
            (size_N,),
        )
    if not (file.dtype is torch.uint8):
        _support.refuse("torch_ascend_ops::_dvpp_decode_jpeg", "file: uint8", file=file)


def _dvpp_decode_jpeg_outputs(
    file: Tensor,
    channels: int,
    height: int,
    width: int,
) -> Any:
    image = file.new_empty((1, channels, height, width), dtype=file.dtype)
    return image


def _dvpp_decode_jpeg_fake(
    file: Tensor,
    channels: int,
    height: int,
    width: int,
) -> Tensor:
    _dvpp_decode_jpeg_check(file, channels, height, width)
    image = _dvpp_decode_jpeg_outputs(file, channels, height, width)
    return image


def _dvpp_decode_jpeg_real(
    file: Tensor,
    channels: int,
    height: int,
    width: int,
) -> Tensor:
    _dvpp_decode_jpeg_check(file, channels, height, width)
    image = _dvpp_decode_jpeg_outputs(file, channels, height, width)
    _dvpp_decode_jpeg_acldvppDecodeJpeg(file.contiguous(), channels, True, image)
    return image


# torch_ascend_ops::_decode_jpegs


def _decode_jpegs_check(
    files: Sequence[Tensor],
    channels: int,
    device: torch.device,
    upright: bool,
) -> None:
    _support.require_elements("torch_ascend_ops::_decode_jpegs", "files", files)


def _decode_jpegs_outputs(
    files: Sequence[Tensor],
    channels: int,
    device: torch.device,
    upright: bool,
) -> Any:
    return _jpeg_module.unknown_images(files, channels, device, upright)


def _decode_jpegs_fake(
    files: Sequence[Tensor],
    channels: int,
    device: torch.device,
    upright: bool,
) -> list[Tensor]:
    _decode_jpegs_check(files, channels, device, upright)
    out = _decode_jpegs_outputs(files, channels, device, upright)
    return out


def _decode_jpegs_real(
    files: Sequence[Tensor],
    channels: int,
    device: torch.device,
    upright: bool,
) -> list[Tensor]:
    _decode_jpegs_check(files, channels, device, upright)
    return _jpeg_module.decode_all(files, channels, device, upright)


# torch_ascend_ops::qwen2vl_preprocess


def _qwen2vl_preprocess_check(
    images: Sequence[Tensor],
    min_pixels: int,
    max_pixels: int,
    patch_size: int,
    temporal_patch_size: int,
    merge_size: int,
    image_mean: Sequence[float],
    image_std: Sequence[float],
    rescale_factor: float,
    dtype: torch.dtype,
) -> None:
    _support.require_elements("torch_ascend_ops::qwen2vl_preprocess", "images", images)


def _qwen2vl_preprocess_outputs(
    images: Sequence[Tensor],
    min_pixels: int,
    max_pixels: int,
    patch_size: int,
    temporal_patch_size: int,
    merge_size: int,
    image_mean: Sequence[float],
    image_std: Sequence[float],
    rescale_factor: float,
    dtype: torch.dtype,
) -> Any:
    return _qwen2vl_module.outputs(
        images,
        min_pixels,
        max_pixels,
        patch_size,
        temporal_patch_size,
        merge_size,
        image_mean,
        image_std,
        rescale_factor,
        dtype,
    )


def _qwen2vl_preprocess_fake(
    images: Sequence[Tensor],
    min_pixels: int,
    max_pixels: int,
    patch_size: int,
    temporal_patch_size: int,
    merge_size: int,
    image_mean: Sequence[float],
    image_std: Sequence[float],
    rescale_factor: float,
    dtype: torch.dtype,
) -> tuple[Tensor, Tensor]:
    _qwen2vl_preprocess_check(
        images,
        min_pixels,
        max_pixels,
        patch_size,
        temporal_patch_size,
        merge_size,
        image_mean,
        image_std,
        rescale_factor,
        dtype,
    )
    pixel_values, image_grid_thw = _qwen2vl_preprocess_outputs(
        images,
        min_pixels,
        max_pixels,
        patch_size,
        temporal_patch_size,
        merge_size,
        image_mean,
        image_std,
        rescale_factor,
        dtype,
    )
    return pixel_values, image_grid_thw


def _qwen2vl_preprocess_real(
    images: Sequence[Tensor],
    min_pixels: int,
    max_pixels: int,
    patch_size: int,
    temporal_patch_size: int,
    merge_size: int,
    image_mean: Sequence[float],
    image_std: Sequence[float],
    rescale_factor: float,
    dtype: torch.dtype,
) -> tuple[Tensor, Tensor]:
    _qwen2vl_preprocess_check(
        images,
        min_pixels,
        max_pixels,
        patch_size,
        temporal_patch_size,
        merge_size,
        image_mean,
        image_std,
        rescale_factor,
        dtype,
    )
    return _qwen2vl_module.compute(
        images,
        min_pixels,
        max_pixels,
        patch_size,
        temporal_patch_size,
        merge_size,
        image_mean,
        image_std,
        rescale_factor,
        dtype,
    )


# torch_ascend_ops::_reduce_sum
_reduce_sum_aclnnReduceSum_prototype = _support.Prototype(
    "aclnnReduceSum",
    [
        ("Tensor", "self"),
        ("IntArray", "dims"),
        ("bool", "keepDims"),
        ("DataType", "dtype"),
        ("Tensor!", "out"),
    ],
    results=(4,),
)
_reduce_sum_aclnnReduceSum = _reduce_sum_aclnnReduceSum_prototype.launcher()
_reduce_sum_image_dtypes = {torch.uint8, torch.float16, torch.float32}


def _reduce_sum_check(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> None:
    if not (image.dtype in _reduce_sum_image_dtypes and image.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_sum",
            "image: uint8, float16, float32; rank up to 8",
            image=image,
        )


def _reduce_sum_outputs(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Any:
    out = image.new_empty(_support.reduced_shape(image, dims, False), dtype=dtype)
    return out


def _reduce_sum_fake(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Tensor:
    _reduce_sum_check(image, dims, dtype)
    out = _reduce_sum_outputs(image, dims, dtype)
    return out


def _reduce_sum_real(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Tensor:
    _reduce_sum_check(image, dims, dtype)
    out = _reduce_sum_outputs(image, dims, dtype)
    _reduce_sum_aclnnReduceSum(image, dims, False, dtype, out)
    return out


# torch_ascend_ops::_reduce_mean
_reduce_mean_aclnnMean_prototype = _support.Prototype(
    "aclnnMean",
    [
        ("Tensor", "self"),
        ("IntArray", "dim"),
        ("bool", "keepDim"),
        ("DataType", "dtype"),
        ("Tensor!", "out"),
    ],
    results=(4,),
)
_reduce_mean_aclnnMean = _reduce_mean_aclnnMean_prototype.launcher()
_reduce_mean_image_dtypes = {torch.uint8, torch.float16, torch.float32}


def _reduce_mean_check(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> None:
    if not (image.dtype in _reduce_mean_image_dtypes and image.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_mean",
            "image: uint8, float16, float32; rank up to 8",
            image=image,
        )


def _reduce_mean_outputs(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Any:
    out = image.new_empty(_support.reduced_shape(image, dims, False), dtype=dtype)
    return out


def _reduce_mean_fake(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Tensor:
    _reduce_mean_check(image, dims, dtype)
    out = _reduce_mean_outputs(image, dims, dtype)
    return out


def _reduce_mean_real(image: Tensor, dims: Sequence[int], dtype: torch.dtype) -> Tensor:
    _reduce_mean_check(image, dims, dtype)
    out = _reduce_mean_outputs(image, dims, dtype)
    _reduce_mean_aclnnMean(image, dims, False, dtype, out)
    return out


# torch_ascend_ops::_reduce_max
_reduce_max_aclnnAmax_prototype = _support.Prototype(
    "aclnnAmax",
    [("Tensor", "self"), ("IntArray", "dim"), ("bool", "keepDim"), ("Tensor!", "out")],
    results=(3,),
)
_reduce_max_aclnnAmax = _reduce_max_aclnnAmax_prototype.launcher()
_reduce_max_image_dtypes = {torch.uint8, torch.float16, torch.float32}


def _reduce_max_check(image: Tensor, dims: Sequence[int]) -> None:
    if not (image.dtype in _reduce_max_image_dtypes and image.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_max",
            "image: uint8, float16, float32; rank up to 8",
            image=image,
        )


def _reduce_max_outputs(image: Tensor, dims: Sequence[int]) -> Any:
    out = image.new_empty(_support.reduced_shape(image, dims, False), dtype=image.dtype)
    return out


def _reduce_max_fake(image: Tensor, dims: Sequence[int]) -> Tensor:
    _reduce_max_check(image, dims)
    out = _reduce_max_outputs(image, dims)
    return out


def _reduce_max_real(image: Tensor, dims: Sequence[int]) -> Tensor:
    _reduce_max_check(image, dims)
    out = _reduce_max_outputs(image, dims)
    _reduce_max_aclnnAmax(image, dims, False, out)
    return out


# torch_ascend_ops::_reduce_min
_reduce_min_aclnnAmin_prototype = _support.Prototype(
    "aclnnAmin",
    [("Tensor", "self"), ("IntArray", "dim"), ("bool", "keepDim"), ("Tensor!", "out")],
    results=(3,),
)
_reduce_min_aclnnAmin = _reduce_min_aclnnAmin_prototype.launcher()
_reduce_min_image_dtypes = {torch.uint8, torch.float16, torch.float32}


def _reduce_min_check(image: Tensor, dims: Sequence[int]) -> None:
    if not (image.dtype in _reduce_min_image_dtypes and image.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_min",
            "image: uint8, float16, float32; rank up to 8",
            image=image,
        )


def _reduce_min_outputs(image: Tensor, dims: Sequence[int]) -> Any:
    out = image.new_empty(_support.reduced_shape(image, dims, False), dtype=image.dtype)
    return out


def _reduce_min_fake(image: Tensor, dims: Sequence[int]) -> Tensor:
    _reduce_min_check(image, dims)
    out = _reduce_min_outputs(image, dims)
    return out


def _reduce_min_real(image: Tensor, dims: Sequence[int]) -> Tensor:
    _reduce_min_check(image, dims)
    out = _reduce_min_outputs(image, dims)
    _reduce_min_aclnnAmin(image, dims, False, out)
    return out


# torch_ascend_ops::_reduce_saturate
_reduce_saturate_aclnnInplaceClampMax_prototype = _support.Prototype(
    "aclnnInplaceClampMax",
    [("Tensor", "selfRef"), ("Scalar", "clipValueMax")],
)
_reduce_saturate_aclnnInplaceClampMax = _reduce_saturate_aclnnInplaceClampMax_prototype.launcher()
_reduce_saturate_sums_dtypes = {torch.int32, torch.int64}


def _reduce_saturate_check(sums: Tensor, limit: int) -> None:
    if not (sums.dtype in _reduce_saturate_sums_dtypes and sums.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_saturate",
            "sums: int32, int64; rank up to 8",
            sums=sums,
        )


def _reduce_saturate_fake(sums: Tensor, limit: int) -> None:
    _reduce_saturate_check(sums, limit)
    return


def _reduce_saturate_real(sums: Tensor, limit: int) -> None:
    _reduce_saturate_check(sums, limit)
    _reduce_saturate_aclnnInplaceClampMax(sums, limit)
    return


# torch_ascend_ops::_reduce_round
_reduce_round_aclnnRound_prototype = _support.Prototype(
    "aclnnRound",
    [("Tensor", "self"), ("Tensor!", "out")],
    results=(1,),
)
_reduce_round_aclnnRound = _reduce_round_aclnnRound_prototype.launcher()
_reduce_round_means_dtypes = {torch.float32, torch.float64}


def _reduce_round_check(means: Tensor) -> None:
    if not (means.dtype in _reduce_round_means_dtypes and means.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_round",
            "means: float32, float64; rank up to 8",
            means=means,
        )


def _reduce_round_fake(means: Tensor) -> None:
    _reduce_round_check(means)
    return


def _reduce_round_real(means: Tensor) -> None:
    _reduce_round_check(means)
    _reduce_round_aclnnRound(means, means)
    return


# torch_ascend_ops::_reduce_cast
_reduce_cast_aclnnCast_prototype = _support.Prototype(
    "aclnnCast",
    [("Tensor", "self"), ("DataType", "dtype"), ("Tensor!", "out")],
    results=(2,),
)
_reduce_cast_aclnnCast = _reduce_cast_aclnnCast_prototype.launcher()
_reduce_cast_wide_dtypes = {
    torch.uint8,
    torch.int32,
    torch.int64,
    torch.float16,
    torch.float32,
    torch.float64,
}


def _reduce_cast_check(wide: Tensor, dtype: torch.dtype) -> None:
    if not (wide.dtype in _reduce_cast_wide_dtypes and wide.dim() <= 8):
        _support.refuse(
            "torch_ascend_ops::_reduce_cast",
            "wide: uint8, int32, int64, float16, float32, float64; rank up to 8",
            wide=wide,
        )


def _reduce_cast_outputs(wide: Tensor, dtype: torch.dtype) -> Any:
    out = wide.new_empty(wide.shape, dtype=dtype)
    return out


def _reduce_cast_fake(wide: Tensor, dtype: torch.dtype) -> Tensor:
    _reduce_cast_check(wide, dtype)
    out = _reduce_cast_outputs(wide, dtype)
    return out


def _reduce_cast_real(wide: Tensor, dtype: torch.dtype) -> Tensor:
    _reduce_cast_check(wide, dtype)
    out = _reduce_cast_outputs(wide, dtype)
    _reduce_cast_aclnnCast(wide, dtype, out)
    return out


OPERATORS = (
    _support.Operator(
        namespace="aten",
        schema="masked_fill_.Scalar(Tensor(a!) self, Tensor mask, Scalar value) -> Tensor(a!)",
        kernel=_aten_masked_fill__Scalar_real,
        fake=_aten_masked_fill__Scalar_fake,
        prototypes=(_aten_masked_fill__Scalar_aclnnInplaceMaskedFillScalar_prototype,),
        original=_aten_masked_fill__Scalar_original,
    ),
    _support.Operator(
        namespace="aten",
        schema="masked_fill_.Tensor(Tensor(a!) self, Tensor mask, Tensor value) -> Tensor(a!)",
        kernel=_aten_masked_fill__Tensor_real,
        fake=_aten_masked_fill__Tensor_fake,
        prototypes=(_aten_masked_fill__Tensor_aclnnInplaceMaskedFillTensor_prototype,),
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
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_ciou_forward(Tensor boxes, Tensor gtboxes, bool trans, str mode) -> (Tensor overlap, Tensor atan_sub)",
        kernel=_ciou_forward_real,
        fake=_ciou_forward_fake,
        prototypes=(_ciou_forward_aclnnCIoU_prototype, _ciou_forward_CIoU_prototype),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_ciou_backward(Tensor grad, Tensor boxes, Tensor gtboxes, Tensor atan_sub, bool trans, str mode) -> (Tensor grad_boxes, Tensor grad_gtboxes)",
        kernel=_ciou_backward_real,
        fake=_ciou_backward_fake,
        prototypes=(_ciou_backward_CIoUGrad_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_ciou(Tensor boxes, Tensor gtboxes, bool trans) -> (Tensor score, Tensor atan_sub)",
        kernel=_ciou_real,
        fake=_ciou_fake,
        setup_context=_ciou_setup,
        backward=_ciou_gradients,
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_ciou_loss(Tensor boxes, Tensor gtboxes, float eps) -> (Tensor loss, Tensor atan_sub, Tensor ordinary)",
        kernel=_ciou_loss_real,
        fake=_ciou_loss_fake,
        setup_context=_ciou_loss_setup,
        backward=_ciou_loss_gradients,
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_ciou_loss_backward(Tensor grad, Tensor boxes, Tensor gtboxes, Tensor atan_sub, Tensor ordinary, float eps) -> (Tensor grad_boxes, Tensor grad_gtboxes)",
        kernel=_ciou_loss_backward_real,
        fake=_ciou_loss_backward_fake,
    ),
    _support.Operator(
        namespace="npu",
        schema="_npu_ciou(Tensor input, Tensor gtboxes, bool trans=False, bool is_cross=True, int mode=0, bool atan_sub_flag=False) -> (Tensor, Tensor)",
        kernel=_npu__npu_ciou_real,
        fake=_npu__npu_ciou_fake,
        original=_npu__npu_ciou_original,
    ),
    _support.Operator(
        namespace="npu",
        schema="npu_ciou_backward(Tensor grad, Tensor bboxes, Tensor gtboxes, Tensor? atan_sub, bool trans=False, bool is_cross=True, int mode=0) -> (Tensor, Tensor)",
        kernel=_npu_npu_ciou_backward_real,
        fake=_npu_npu_ciou_backward_fake,
        original=_npu_npu_ciou_backward_original,
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_dvpp_decode_jpeg(Tensor file, int channels, int height, int width) -> Tensor image",
        kernel=_dvpp_decode_jpeg_real,
        fake=_dvpp_decode_jpeg_fake,
        prototypes=(_dvpp_decode_jpeg_acldvppDecodeJpeg_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_decode_jpegs(Tensor[] files, int channels, Device device, bool upright) -> Tensor[]",
        kernel=_decode_jpegs_real,
        fake=_decode_jpegs_fake,
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="qwen2vl_preprocess(Tensor[] images, int min_pixels, int max_pixels, int patch_size, int temporal_patch_size, int merge_size, float[] image_mean, float[] image_std, float rescale_factor, ScalarType dtype) -> (Tensor pixel_values, Tensor image_grid_thw)",
        kernel=_qwen2vl_preprocess_real,
        fake=_qwen2vl_preprocess_fake,
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_sum(Tensor image, int[] dims, ScalarType dtype) -> Tensor",
        kernel=_reduce_sum_real,
        fake=_reduce_sum_fake,
        prototypes=(_reduce_sum_aclnnReduceSum_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_mean(Tensor image, int[] dims, ScalarType dtype) -> Tensor",
        kernel=_reduce_mean_real,
        fake=_reduce_mean_fake,
        prototypes=(_reduce_mean_aclnnMean_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_max(Tensor image, int[] dims) -> Tensor",
        kernel=_reduce_max_real,
        fake=_reduce_max_fake,
        prototypes=(_reduce_max_aclnnAmax_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_min(Tensor image, int[] dims) -> Tensor",
        kernel=_reduce_min_real,
        fake=_reduce_min_fake,
        prototypes=(_reduce_min_aclnnAmin_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_saturate(Tensor(a!) sums, int limit) -> ()",
        kernel=_reduce_saturate_real,
        fake=_reduce_saturate_fake,
        prototypes=(_reduce_saturate_aclnnInplaceClampMax_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_round(Tensor(a!) means) -> ()",
        kernel=_reduce_round_real,
        fake=_reduce_round_fake,
        prototypes=(_reduce_round_aclnnRound_prototype,),
    ),
    _support.Operator(
        namespace="torch_ascend_ops",
        schema="_reduce_cast(Tensor wide, ScalarType dtype) -> Tensor",
        kernel=_reduce_cast_real,
        fake=_reduce_cast_fake,
        prototypes=(_reduce_cast_aclnnCast_prototype,),
    ),
)
