"""Attention over pairs, as in Floyd's algorithm: the pair (n, m) attends to each path n, k, m."""

from torch import Tensor

from .. import Call, Faults, Maybe, Out, limit, manual_page, require, require_shape, up_to, within
from .terms import require_gradients


class Floyd(Call):
    query: Tensor
    key1: Tensor
    value1: Tensor
    key2: Tensor
    value2: Tensor
    mask: Maybe
    scale: float
    largest: Tensor
    total: Tensor
    out: Tensor

    def check(self) -> None:
        require(self.query.dim() == self.key1.dim() == 5, "the query and the keys need rank 5")
        (batch, heads, starts, ends, features), stops = self.query.shape, self.key1.shape[3]
        for first, second in ((self.key1, self.key2), (self.value1, self.value2)):
            require_shape("the first key or value", first, batch, heads, starts, stops, features)
            require_shape("the second key or value", second, batch, heads, stops, ends, features)
        require_shape("attenMask", self.mask, batch, 1, starts, 1, stops)
        for statistic in (self.largest, self.total):
            require_shape("a softmax statistic", statistic, batch, heads, starts, ends, 8)
        require_shape("attentionOut", self.out, *self.query.shape)

    @limit(source=manual_page("npu_fused_floyd_attention"))
    def sizes(self) -> Faults:
        yield from within("N", self.query.shape[2], up_to(2**20, 16))
        yield from within("M", self.query.shape[3], up_to(2**20, 128))
        yield from within("K", self.key1.shape[3], up_to(2**20, 128))
        yield from within("the head size", self.query.shape[4], [32, 64, 128])


class FloydForward(Floyd, of="aclnnFusedFloydAttention"):
    largest: Out
    total: Out
    out: Out


class FloydBackward(Floyd):
    prototypes = {
        "aclnnFusedFloydAttentionGrad": """
            query key1 value1 key2 value2 grad mask largest total out scale
            d_query d_key1 d_value1 d_key2 d_value2"""
    }

    grad: Tensor
    d_query: Out
    d_key1: Out
    d_value1: Out
    d_key2: Out
    d_value2: Out

    def check(self) -> None:
        super().check()
        gradients = self.grad, self.d_query, self.d_key1, self.d_value1, self.d_key2, self.d_value2
        tensors = self.out, self.query, self.key1, self.value1, self.key2, self.value2
        require_gradients(*zip(gradients, tensors, strict=True))
