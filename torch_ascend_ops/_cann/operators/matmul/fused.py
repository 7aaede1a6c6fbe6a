"""Matrix products that are fused with an elementwise step, or with a choice of LoRA adapter."""

from torch import Tensor

from ...checks import Broken, Faults, require, require_among, require_shape, up_to, within
from .. import Call, Maybe, Out, limit

_UNARY, _BINARY = ("", "16cast32", "relu", "gelu_erf", "gelu_tanh"), ("add", "mul")


class FusedMatmul(Call, of="aclnnFusedMatmul"):
    x1: Tensor
    x2: Tensor
    bias: Maybe
    x3: Maybe
    step: str

    def check(self) -> None:
        require_among("the step", self.step, _UNARY + _BINARY)
        is_binary = self.step in _BINARY
        require((self.x3 is not None) == is_binary, "x3 goes with add and mul, and only with them")

    @limit(source="hicann/ops-nn: matmul/fused_mat_mul/docs/aclnnFusedMatmul.md")
    def operands_suit_the_step(self) -> Faults:
        if self.bias is not None and self.step.startswith("gelu"):
            yield Broken(f"{self.step} takes no bias")
        if self.x1.shape[:-2] != self.x2.shape[:-2]:
            yield Broken("x1 and x2 must have the same batch dimensions")
        matrix = [*self.x1.shape[-2:-1], *self.x2.shape[-1:]]
        if self.x3 is not None and list(self.x3.shape[-2:]) != matrix:
            yield Broken(f"x3 has shape {list(self.x3.shape)}; it must end in {matrix}")


class AddLora(Call, of="aclnnAddLora"):
    y: Out
    x: Tensor
    up: Tensor
    adapters: Tensor
    down: Maybe
    layer: int
    scale: float
    start: int
    width: int
    out: Out

    def check(self) -> None:
        count, layers, columns, rank = self.up.shape
        y, layer, start, width = self.y, self.layer, self.start, self.width
        require_shape("x", self.x, len(y), rank if self.down is None else self.down.shape[-1])
        require_shape("weightA", self.down, count, layers, rank, self.x.shape[1])
        require_shape("indices", self.adapters, len(y))
        require_shape("out", self.out, *y.shape)
        require(0 <= layer < layers, f"layer {layer} is not one of the weights' {layers}")
        require(width == columns, f"the slice has {width} columns, and weightB gives {columns}")
        require(
            0 <= start <= y.shape[1] - width, f"{width} columns from {start} on are not within y"
        )

    @limit(source="hicann/ops-math: math/add_lora/docs/aclnnAddLora.md")
    def fused_sizes(self) -> Faults:
        yield from within("the rank", self.up.shape[3], up_to(128, 16))
        yield from within("the number of columns", self.width, up_to(131_072, 16))


class AtbLinear(Call, of="LinearOperation"):
    """ATB's linear operation, in the one form that torch_npu uses: it adds x.T @ weight to a sum."""

    x: Tensor
    weight: Tensor
    total: Tensor

    def check(self) -> None:
        shape, given = [self.x.shape[-1], self.weight.shape[-1]], list(self.total.shape)
        require(self.x.shape[:-1] == self.weight.shape[:-1], "x and weight must have the same rows")
        require(given[-2:] == shape, f"the sum is {given}, not {shape}")
