"""A whole feed-forward layer, dense or of experts: two products with an activation between them."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from ...checks import at_most, require, require_among, untileable
from .. import Call, Faults, Ints, Maybe, limit, manual_page
from .groups import ENDS, LONGEST_ROW, SIZES, Experts, Groups, groups_from

_ACTIVATIONS = "fastgelu", "gelu", "relu", "silu", "geglu", "reglu", "swiglu"


class FeedForward(Call, of="aclnnFFNV2"):
    x: Tensor
    weight1: Tensor
    weight2: Tensor
    expert_tokens: Ints
    bias1: Maybe
    bias2: Maybe
    scale: Maybe
    offset: Maybe
    dequant_scale1: Maybe
    dequant_scale2: Maybe
    antiquant_scale1: Maybe
    antiquant_scale2: Maybe
    antiquant_offset1: Maybe
    antiquant_offset2: Maybe
    activation: str
    inner_precise: int
    lists_ends: bool

    def _layer(self, number: int) -> Experts:
        """A dense layer is one expert."""

        def part(name: str) -> Any:
            tensor = getattr(self, f"{name}{number}")
            return tensor if self.expert_tokens or tensor is None else [tensor]

        others = {name: part(name) for name in ("bias", "antiquant_scale", "antiquant_offset")}
        return Experts(part("weight"), scale=part("dequant_scale"), **others)

    @cached_property
    def layers(self) -> tuple[Experts, Experts]:
        return self._layer(1), self._layer(2)

    @cached_property
    def groups(self) -> Groups:
        tokens, listing = self.x.shape[:-1].numel(), ENDS if self.lists_ends else SIZES
        return groups_from(self.expert_tokens or [tokens], listing, len(self.layers[0]), tokens)

    def check(self) -> None:
        tokens, is_quantized = self.x.shape[:-1].numel(), self.x.dtype == torch.int8
        require_among("activation", self.activation.lower(), _ACTIVATIONS)
        require_among("inner_precise", self.inner_precise, (0, 1))
        require(
            self.weight1.dim() == self.weight2.dim() == (3 if self.expert_tokens else 2),
            "the weights have rank 3 with expert_tokens, and rank 2 without",
        )
        scales = self.scale, self.offset, self.dequant_scale1, self.dequant_scale2
        require(
            all((each is not None) == is_quantized for each in scales),
            "an x of int8 needs scale, offset and both deq_scales, and no other x takes them",
        )
        require(self.groups[-1][1].stop == tokens, f"the experts must share all {tokens} tokens")

    @limit(source=manual_page("npu_ffn"))
    def layer_fits(self) -> Faults:
        is_plain = self.x.dtype == torch.float16 and self.inner_precise and not self.expert_tokens
        if self.activation.lower().endswith("glu") and not is_plain:
            needs = "an x of torch.float16, inner_precise=1 and no experts"
            yield untileable(f"{self.activation} needs {needs}")
        if self.weight2.shape[-1] != self.x.shape[-1]:
            yield untileable("the output must be as wide as x")
        yield from at_most("the number of experts", len(self.expert_tokens or ()), 256)
        yield from at_most("the larger size of weight2", max(self.weight2.shape[-2:]), LONGEST_ROW)
