"""Matrix products that are fused with an elementwise step, or with a choice of LoRA adapter."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import gelu

from ...._cann.checks import require_shape
from .. import Int8, Out, kernel, require, store, wide
from .._phases import Phases, phased

_UNARY: dict[str, Callable[[Tensor], Tensor]] = {
    "": lambda y: y,
    "16cast32": lambda y: y,
    "relu": torch.relu,
    "gelu_erf": gelu,
    "gelu_tanh": lambda y: gelu(y, approximate="tanh"),
}
_BINARY: dict[str, Callable[..., Tensor]] = {"add": torch.add, "mul": torch.mul}
# The `cube_math` under which the product reaches the second step unrounded.
_KEEPS_FLOAT32 = 4


@kernel()
def aclnnFusedMatmul(
    x1: Tensor, x2: Tensor, bias: Tensor | None, x3: Tensor | None, step: str, cube_math: Int8
) -> Tensor:
    require(step in _UNARY | _BINARY, f"the step is {step!r}, not one of {[*_UNARY, *_BINARY]}")
    require((x3 is not None) == (step in _BINARY), "x3 goes with add and mul, and only with them")
    require(bias is None or not step.startswith("gelu"), f"{step} takes no bias")
    require(x1.shape[:-2] == x2.shape[:-2], "x1 and x2 must have the same batch dimensions")
    y = wide(x1) @ wide(x2)
    if bias is not None:
        y += bias
    if x3 is None:
        return _UNARY[step](y)
    require_shape("x3", x3, *x3.shape[:-2], *y.shape[-2:])
    return _BINARY[step](y if cube_math == _KEEPS_FLOAT32 else y.to(x1.dtype), x3)


@phased
def aclnnAddLora(
    y: Out,
    x: Tensor,
    up: Tensor,
    adapters: Tensor,
    down: Tensor | None,
    layer: int,
    scale: float,
    start: int,
    width: int,
    out: Out,
) -> Phases:
    """Like a card, it adds to `y` itself, whatever `out` is. A negative adapter adds nothing."""
    count, layers, columns, rank = up.shape
    require_shape("x", x, len(y), rank if down is None else down.shape[-1])
    require_shape("weightA", down, count, layers, rank, x.shape[1])
    require_shape("indices", adapters, len(y))
    require_shape("out", out, *y.shape)
    require(0 <= layer < layers, f"layer {layer} is not one of the weights' {layers}")
    require(width == columns, f"the slice has {width} columns, and weightB gives {columns}")
    require(0 <= start <= y.shape[1] - width, f"{width} columns from {start} on are not within y")
    yield
    for adapter in adapters[adapters >= 0].unique().tolist():
        rows = adapters == adapter
        low_rank = wide(x[rows])
        if down is not None:
            low_rank = wide((low_rank @ wide(down[adapter, layer]).T).to(x.dtype))
        y[rows, start : start + width] += low_rank @ wide(up[adapter, layer]).T * scale
    store(out, y)
