"""Layer and RMS normalisation, which work over the last dimensions of x: those that gamma has."""

import torch
from torch import Tensor

from ...checks import require, require_count, require_shape
from ...chips import BLOCK_BYTES, ON_310P
from .. import UNPUBLISHED, Broken, Call, Faults, Maybe, limit

_ROOT = "hicann/ops-nn: norm"


class RowNorm(Call):
    prototypes = {
        **dict.fromkeys(["aclnnRmsNorm", "aclnnGemmaRmsNorm", "RmsNorm"], "x gamma"),
        **dict.fromkeys(["aclnnRmsNormGrad", "RmsNormGrad"], "_ x _ gamma"),
        **dict.fromkeys(["aclnnAddRmsNorm", "AddRmsNorm"], "x addend gamma"),
    }

    x: Tensor
    addend: Maybe = None
    gamma: Tensor

    def check(self) -> None:
        shape, own = self.x.shape, self.gamma.shape
        if self.addend is not None and self.addend.shape != shape:
            shape = torch.broadcast_shapes(shape, self.addend.shape)
        if not own or own != shape[-len(own) :]:
            raise ValueError(f"gamma's shape {list(own)} does not end x's, {list(shape)}")

    @limit(
        source=f"{_ROOT}/add_rms_norm/op_host/op_api/aclnn_add_rms_norm.cpp",
        operators=["aclnnAddRmsNorm"],
    )
    def addends_match(self) -> Faults:
        x1, x2 = self.x.shape, self.x.shape if self.addend is None else self.addend.shape
        if x1 != x2:
            fault = f"x2 has shape {list(x2)}; it must have the shape of x1, {list(x1)}"
            yield Broken(fault, "Expand it")

    @limit(
        ON_310P,
        source=f"{_ROOT}/{{rms_norm,rms_norm_grad,add_layer_norm}}/docs/aclnn*.md",
        operators=["aclnnRmsNorm", "aclnnRmsNormGrad", "aclnnAddLayerNorm"],
    )
    def row_fills_a_block(self) -> Faults:
        x, least = self.x, BLOCK_BYTES // self.x.element_size()
        if x.numel() and (size := x.shape[-1]) < least:
            yield Broken(f"the last size is {size}; for {x.dtype} it must be at least {least}")


class NormOfSum(RowNorm):
    prototypes = {
        "aclnnAddLayerNorm": "x addend gamma",
        "aclnnAddRmsNormCast": "x addend gamma",
        "aclnnInplaceAddRmsNorm": "x addend gamma",
        "aclnnDeepNorm": "x addend _ gamma",
    }

    @limit(source=UNPUBLISHED)
    def addends_match(self) -> Faults:
        return super().addends_match()


class NormOfSumGradient(RowNorm):
    prototypes = {
        "aclnnAddLayerNormGrad": "grad x addend rstd mean gamma sum_grad",
        "aclnnDeepNormGrad": "grad x addend gamma mean rstd",
    }

    grad: Tensor
    mean: Tensor
    rstd: Tensor
    sum_grad: Maybe = None

    def check(self) -> None:
        require_shape("the second addend", self.addend, *self.x.shape)
        require_shape("the gradient", self.grad, *self.x.shape)
        require_shape("the sum's gradient", self.sum_grad, *self.x.shape)
        super().check()
        for statistic in (self.mean, self.rstd):
            require_count("mean or rstd", statistic, self.x.shape[: -self.gamma.dim()].numel())


class AtbRmsNorm(Call):
    """Its result is int8."""

    prototypes = {"RmsNormOperation": "x gamma beta _ _ _ out"}

    x: Tensor
    gamma: Tensor
    beta: Tensor
    out: Tensor

    def check(self) -> None:
        require_shape("the output", self.out, *self.x.shape)
        fits = self.gamma.numel() == self.beta.numel() == self.x.shape[-1]
        require(fits, "gamma and beta must be as long as a row")
