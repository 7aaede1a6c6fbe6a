"""The arithmetic of the fused attention operators, on tensors laid out [batch, head, row, dim]."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from .precision import wide

# Query rows are taken a few at a time, so that memory does not grow with the length squared.
_SCORES_PER_BLOCK = 2**21
_UNBOUNDED = 2**40


def _distances(rows: slice, columns: slice) -> Tensor:
    return torch.arange(columns.start, columns.stop) - torch.arange(rows.start, rows.stop)[:, None]


@dataclass(frozen=True)
class Band:
    """Row r sees columns r + first to r + last, and a prefix of the columns."""

    first: int = -_UNBOUNDED
    last: int = _UNBOUNDED
    # Its length, for each sequence of the batch.
    prefixes: tuple[int, ...] = ()

    @classmethod
    def around(cls, diagonal: int, before: int, after: int) -> Band:
        return cls(diagonal - min(before, _UNBOUNDED), diagonal + min(after, _UNBOUNDED))

    def reach(self, rows: slice, count: int) -> slice:
        """The columns that any of these rows sees, and at least one."""
        start = 0 if self.prefixes else min(max(0, rows.start + self.first), count - 1)
        return slice(start, min(max(rows.stop + self.last, start + 1, *self.prefixes), count))

    def hide(self, scores: Tensor, rows: slice, columns: slice) -> None:
        if (
            self.first + rows.stop <= columns.start + 1
            and columns.stop <= rows.start + self.last + 1
        ):
            return
        distances = _distances(rows, columns)
        hidden = (distances < self.first) | (distances > self.last)
        if self.prefixes:
            hidden = hidden & (
                torch.arange(columns.stop) >= torch.tensor(self.prefixes).view(-1, 1, 1, 1)
            )
        scores.masked_fill_(hidden, -math.inf)


@dataclass(frozen=True)
class Attention:
    """softmax((query @ key.T + bias) * scale), less what is hidden or dropped, @ value.

    Making one checks the shapes, and reads no values.
    """

    query: Tensor
    key: Tensor
    value: Tensor
    scale: float
    # These three broadcast to the scores.
    bias: Tensor | None = None
    hidden: Tensor | None = None
    kept: Tensor | None = None
    keep_prob: float = 1.0
    band: Band = Band()
    # A second bias, as a function of column - row.
    bias_by_distance: Callable[[Tensor], Tensor] | None = None
    # If not, the biases are added after the scale.
    scales_bias: bool = True
    # For each head, the score of one more key, whose value is zero.
    sink: Tensor | None = None
    # What quantising does to exp(score - largest), on its way to the second product.
    round_weights: Callable[[Tensor], Tensor] | None = None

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
        if self.sink is not None and self.sink.shape != (heads,):
            raise ValueError(f"the sink has shape {list(self.sink.shape)}, not [{heads}]")
        for tensor in (self.bias, self.hidden):
            if tensor is not None:
                tensor.expand(self.scores_shape)

    @property
    def scores_shape(self) -> tuple[int, ...]:
        return (*self.query.shape[:3], self.key.shape[2])

    def _grouped(self, tensor: Tensor) -> Tensor:
        """The heads that share a key head, as further rows: that spares a copy of the key."""
        return tensor.unflatten(1, (self.key.shape[1], -1)).flatten(2, 3)

    def _product(self, by_head: Tensor, shared: Tensor) -> Tensor:
        return (self._grouped(by_head) @ shared).view(*by_head.shape[:3], shared.shape[-1])

    def _blocks(self) -> Iterator[tuple[slice, slice]]:
        batch, heads, row_count, column_count = self.scores_shape
        step = max(16, _SCORES_PER_BLOCK // max(1, batch * heads * column_count))
        for start in range(0, row_count if column_count else 0, step):
            rows = slice(start, min(start + step, row_count))
            yield rows, self.band.reach(rows, column_count)

    def _part(self, tensor: Tensor, rows: slice, columns: slice) -> Tensor:
        # The batch and the heads stay unexpanded, since the caller may convert the part.
        return tensor.expand(*tensor.shape[:-2], *self.scores_shape[2:])[..., rows, columns]

    def _scores(self, key: Tensor, rows: slice, columns: slice) -> Tensor:
        scores = self._product(wide(self.query[:, :, rows]), key[:, :, columns].mT)
        if not self.scales_bias:
            scores *= self.scale
        if self.bias is not None:
            scores += self._part(self.bias, rows, columns)
        if self.bias_by_distance is not None:
            scores += self.bias_by_distance(_distances(rows, columns))
        if self.scales_bias:
            scores *= self.scale
        if self.hidden is not None:
            scores.masked_fill_(self._part(self.hidden, rows, columns).bool(), -math.inf)
        self.band.hide(scores, rows, columns)
        return scores

    def _dropped(self, weights: Tensor, rows: slice, columns: slice) -> Tensor:
        if self.kept is None:
            return weights
        return (weights * self.kept[:, :, rows, columns]).div_(self.keep_prob or 1)

    def forward(self, out: Tensor, row_max: Tensor, row_sum: Tensor) -> None:
        """Also writes each row's largest score, and its sum of exp(score - largest)."""
        if self.key.shape[2] == 0:
            for tensor in (out, row_max, row_sum):
                tensor.zero_()
            return
        key, value = wide(self.key), wide(self.value)
        sink = None if self.sink is None else self.sink.to(key.dtype).view(-1, 1, 1)
        # With this floor and that of the sum, a row that is wholly hidden gives zeros and not NaN.
        floor = torch.finfo(key.dtype).min
        for rows, columns in self._blocks():
            scores = self._scores(key, rows, columns)
            largest = scores.amax(-1, keepdim=True).clamp_(min=floor)
            if sink is not None:
                largest = largest.maximum(sink)
            total = scores.sub_(largest).exp_().sum(-1, keepdim=True)
            if sink is not None:
                total += (sink - largest).exp_()
            weights = self._dropped(scores, rows, columns)
            if self.round_weights is not None:
                weights = self.round_weights(weights)
            out[:, :, rows] = self._product(weights, value[:, :, columns]).div_(total.clamp_(min=1))
            row_max[:, :, rows] = largest
            row_sum[:, :, rows] = total

    def infer(self, out: Tensor) -> Tensor:
        """Writes `out`, and returns each row's log-sum-exp. CANN's is +inf where it saw nothing."""
        row_max, row_sum = torch.empty(2, *self.query.shape[:3], 1, dtype=torch.float32)
        self.forward(out, row_max, row_sum)
        lse = row_sum.log_().add_(row_max)
        return lse.masked_fill_(lse <= torch.finfo(lse.dtype).min, math.inf)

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
        key, value = wide(self.key), wide(self.value)
        key_total, value_total = key.new_zeros(key.shape), value.new_zeros(value.shape)
        all_scores = None if d_bias is None else key.new_zeros(self.scores_shape)
        d_query.zero_()
        for rows, columns in self._blocks():
            weights = self._scores(key, rows, columns).sub_(row_max[:, :, rows, :1]).exp_()
            weights /= row_sum[:, :, rows, :1]
            upstream = wide(grad[:, :, rows])
            dropped = self._grouped(self._dropped(weights, rows, columns))
            value_total[:, :, columns] += dropped.mT @ self._grouped(upstream)
            d_scores = self._dropped(
                self._product(upstream, value[:, :, columns].mT), rows, columns
            )
            d_scores -= (upstream * out[:, :, rows]).sum(-1, keepdim=True)
            d_scores *= weights
            if all_scores is not None:
                all_scores[:, :, rows, columns] = d_scores * (self.scale if self.scales_bias else 1)
            d_scores *= self.scale
            d_query[:, :, rows] = self._product(d_scores, key[:, :, columns])
            query = self._grouped(wide(self.query[:, :, rows]))
            key_total[:, :, columns] += self._grouped(d_scores).mT @ query
        d_key.copy_(key_total)
        d_value.copy_(value_total)
        if d_bias is not None and all_scores is not None:
            d_bias.copy_(all_scores.sum_to_size(d_bias.shape))

    def sink_gradient(self, grad: Tensor, row_max: Tensor, row_sum: Tensor, out: Tensor) -> Tensor:
        if self.sink is None or self.key.shape[2] == 0:
            return row_max.new_zeros(self.query.shape[1])
        weights = (self.sink.view(-1, 1) - row_max[..., 0]).exp_() / row_sum[..., 0]
        return -(weights * (wide(grad) * out).sum(-1)).sum((0, 2))


def merged(parts: list[Tensor], lse: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The result and log-sum-exp over all keys, from those over parts. +inf marks an empty part."""
    logs = torch.stack(lse)
    logs = logs.masked_fill(logs == math.inf, -math.inf)
    whole = logs.logsumexp(0)
    weights = (logs - whole).exp_().masked_fill_(logs == -math.inf, 0)
    return (torch.stack([wide(part) for part in parts]) * weights[..., None]).sum(0), whole
