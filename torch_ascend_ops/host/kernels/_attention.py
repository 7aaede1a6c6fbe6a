"""The arithmetic of the fused attention operators, on tensors laid out [batch, head, row, dim]."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ._layers import wide

# Query rows are taken a few at a time, so that memory does not grow with the length squared.
_SCORES_PER_BLOCK = 2**21


@dataclass(frozen=True)
class Attention:
    """softmax((query @ key.T + bias) * scale), less what is hidden or dropped, @ value."""

    query: Tensor
    key: Tensor
    value: Tensor
    scale: float
    # These three broadcast to the scores.
    bias: Tensor | None = None
    hidden: Tensor | None = None
    kept: Tensor | None = None
    keep_prob: float = 1.0

    def __post_init__(self) -> None:
        batch, heads, _, dim = self.query.shape
        key_batch, key_heads, _, key_dim = self.key.shape
        if (
            (batch, dim) != (key_batch, key_dim)
            or self.key.shape[:3] != self.value.shape[:3]
            or not key_heads
            or heads % key_heads
        ):
            shapes = [list(tensor.shape) for tensor in (self.query, self.key, self.value)]
            raise ValueError(f"query, key and value do not fit; as BNSD, they are {shapes}")
        if not self.query.dtype == self.key.dtype == self.value.dtype:
            raise TypeError("query, key and value must have one dtype")
        for tensor in (self.bias, self.hidden):
            if tensor is not None:
                tensor.expand(self.scores_shape)

    @property
    def scores_shape(self) -> tuple[int, ...]:
        return (*self.query.shape[:3], self.key.shape[2])

    def _for_each_head(self, shared: Tensor) -> Tensor:
        group = self.query.shape[1] // shared.shape[1]
        return wide(shared) if group == 1 else wide(shared).repeat_interleave(group, dim=1)

    def _blocks(self) -> Iterator[slice]:
        batch, heads, rows, columns = self.scores_shape
        step = max(16, _SCORES_PER_BLOCK // max(1, batch * heads * columns))
        return (slice(start, start + step) for start in range(0, rows, step))

    def _scores(self, key: Tensor, rows: slice) -> Tensor:
        scores = wide(self.query[:, :, rows]) @ key.mT
        if self.bias is not None:
            scores += self.bias.expand(self.scores_shape)[:, :, rows]
        scores *= self.scale
        if self.hidden is not None:
            scores.masked_fill_(self.hidden.expand(self.scores_shape)[:, :, rows], -math.inf)
        return scores

    def _dropped(self, weights: Tensor, rows: slice) -> Tensor:
        if self.kept is None:
            return weights
        return (weights * self.kept[:, :, rows]).div_(self.keep_prob or 1)

    def forward(self, out: Tensor, row_max: Tensor, row_sum: Tensor) -> None:
        """Also writes each row's largest score, and its sum of exp(score - largest)."""
        if self.key.shape[2] == 0:
            for tensor in (out, row_max, row_sum):
                tensor.zero_()
            return
        key, value = self._for_each_head(self.key), self._for_each_head(self.value)
        for rows in self._blocks():
            scores = self._scores(key, rows)
            # With these two floors, a row that is wholly hidden gives zeros and not NaN.
            largest = scores.amax(-1, keepdim=True).clamp_(min=torch.finfo(scores.dtype).min)
            total = scores.sub_(largest).exp_().sum(-1, keepdim=True).clamp_(min=1)
            out[:, :, rows] = (self._dropped(scores, rows) @ value).div_(total)
            row_max[:, :, rows] = largest
            row_sum[:, :, rows] = total

    def backward(
        self,
        grad: Tensor,
        row_max: Tensor,
        row_sum: Tensor,
        out: Tensor,
        gradients: tuple[Tensor, Tensor, Tensor, Tensor | None],
    ) -> None:
        """Writes the gradients of the query, the key, the value and the bias."""
        d_query, d_key, d_value, d_bias = gradients
        key, value = self._for_each_head(self.key), self._for_each_head(self.value)
        key_total, value_total = key.new_zeros(key.shape), value.new_zeros(value.shape)
        all_scores = None if d_bias is None else key.new_empty(self.scores_shape)
        for rows in self._blocks():
            weights = self._scores(key, rows).sub_(row_max[:, :, rows, :1]).exp_()
            weights /= row_sum[:, :, rows, :1]
            upstream = wide(grad[:, :, rows])
            value_total += self._dropped(weights, rows).mT @ upstream
            d_scores = self._dropped(upstream @ value.mT, rows)
            d_scores -= (upstream * out[:, :, rows]).sum(-1, keepdim=True)
            d_scores.mul_(weights).mul_(self.scale)
            d_query[:, :, rows] = d_scores @ key
            key_total += d_scores.mT @ wide(self.query[:, :, rows])
            if all_scores is not None:
                all_scores[:, :, rows] = d_scores
        for target, total in ((d_key, key_total), (d_value, value_total)):
            target.copy_(total.unflatten(1, (target.shape[1], -1)).sum(2))
        if d_bias is not None and all_scores is not None:
            d_bias.copy_(all_scores.sum_to_size(d_bias.shape))
