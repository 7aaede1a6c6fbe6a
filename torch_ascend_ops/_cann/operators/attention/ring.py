"""Joining the attention over two parts of the keys, as ring attention does after each exchange."""

from torch import Tensor

from ...checks import require, require_shape, up_to, within
from .. import ON_910B, Call, Faults, Maybe, Out, limit, reference_page

_PAGE = reference_page(
    "ops-transformer", "attention/ring_attention_update", "aclnnRingAttentionUpdateV2"
)


class RingUpdate(Call, of="aclnnRingAttentionUpdateV2"):
    first: Tensor
    first_largest: Tensor
    first_total: Tensor
    second: Tensor
    second_largest: Tensor
    second_total: Tensor
    ends: Maybe
    layout: str | None
    statistics_layout: str | None
    out: Out
    largest: Out
    total: Out

    def check(self) -> None:
        first, is_packed, heads = self.first, self.layout == "TND", self.first_largest.shape[1]
        require(self.layout in (None, "SBH", "TND"), f"the layout is {self.layout}, not SBH or TND")
        require(self.statistics_layout in (None, "", "SBH", "TND"), "the softmax layout is unknown")
        require(self.ends is not None or not is_packed, "layout TND needs actualSeqQlen")
        require(
            heads and (is_packed or first.shape[2] % heads == 0), f"there are not {heads} heads"
        )
        shape = first.shape[:2] if is_packed else (first.shape[1], heads, len(first))
        given = self.first_largest, self.first_total, self.second_largest, self.second_total
        for statistic in (*given, self.largest, self.total):
            require_shape("a softmax statistic", statistic, *shape, 8)
        for tensor in (self.second, self.out):
            require_shape("an attention output", tensor, *first.shape)

    @limit(ON_910B, source=_PAGE)
    def packed_head_size(self) -> Faults:
        if self.layout == "TND":
            yield from within("the head size", self.first.shape[2], up_to(768, 64))
