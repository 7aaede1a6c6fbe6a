"""A bias that is added to a matrix product, as `addmm` adds it."""

from __future__ import annotations

import functools
import math

import torch
from torch import Tensor

from ..ledger import Rewrite
from . import chip
from .patterns import call, commuted, named
from .site import DeclinedError, Fusion, Replacement, Site
from .values import is_row


def matmul_bias(x: Tensor, weight: Tensor, bias: Tensor, is_transposed: bool) -> Tensor:
    rows = torch.addmm(bias.flatten(), x.flatten(0, -2), weight.t() if is_transposed else weight)
    return rows.view(*x.shape[:-1], rows.shape[-1])


def _replace(is_transposed: bool, site: Site) -> Replacement | None:
    names = "x", "weight", "bias"
    x, weight, bias = map(site.value, names)
    if weight.dim() != 2 or not 2 <= x.dim() == site.result.dim():
        return None
    width = weight.shape[0 if is_transposed else 1]
    if not is_row(bias, width):
        return None
    if site.casts(*names):
        raise DeclinedError("its operands differ in dtype")
    rows, inner = math.prod(x.shape[:-1]), x.shape[-1]
    shapes = (width,), (rows, inner), (inner, width), (rows, width)
    *operands, result = (chip.like(shape, site.dtype) for shape in shapes)
    chip.require("aclnnAddmm", *operands, 1, 1, result, 0)
    copies = x.dim() > 2 and not x.is_contiguous()
    arguments = site["x"], site["weight"], site["bias"], is_transposed
    return Replacement(matmul_bias, arguments, (1 + copies, x.requires_grad + weight.requires_grad))


_X, _WEIGHT, _BIAS = named("x", "weight", "bias")

FUSIONS = tuple(
    Fusion(
        Rewrite.MATMUL_BIAS,
        commuted("add", call(product, _X, _WEIGHT), _BIAS),
        functools.partial(_replace, product == "matmul_transposed"),
    )
    for product in ("matmul", "matmul_transposed")
)
