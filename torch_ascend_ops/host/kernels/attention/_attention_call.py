"""One call of attention for training: layouts, packed sequences, sparse modes, pse and dropout."""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...math.attention import Attention
from ...math.attention_terms import SparseMode, by_head, size, spans
from ...math.quantization import decode
from ...math.seeding import generator_at
from .. import Ints, Maybe, Out, require
from .._phases import Phases

_LAYOUTS = ("BNSD", "BSND", "BSH", "SBH", "TND")
# A compressed ALiBi bias is this many of the full one's last rows.
ALIBI_ROWS = 1024
# How many rows may share a scale of a float8 input.
_SCALE_BLOCKS = (128, 256, 512)


class PseType(enum.IntEnum):
    ADDED_AFTER_SCALE = 0
    ADDED_BEFORE_SCALE = 1
    # The pse is each head's slope, and the bias is -slope * distance, or its root.
    SLOPES = 2
    SLOPES_OF_ROOTS = 3


class _Sequence(NamedTuple):
    """The whole batch, or one packed sequence."""

    number: int
    rows: slice
    columns: slice
    # How many scores the sequences before it have, for each head.
    scores_before: int


def _dequantised(tensor: Tensor, scale: Maybe) -> Tensor:
    if scale is None:
        return tensor
    length = tensor.shape[2]
    fitting = [block for block in _SCALE_BLOCKS if -(-length // block) == scale.shape[2]]
    require(fitting, f"{scale.shape[2]} scales do not cover {length} rows in blocks of 128 to 512")
    return decode(tensor) * scale.repeat_interleave(fitting[0], 2)[:, :, :length]


@dataclasses.dataclass(kw_only=True)
class AttentionCall:
    """Every parameter that any version of the operators has."""

    query: Tensor
    key: Tensor
    value: Tensor
    # Further features of the query and the key.
    query_rope: Maybe = None
    key_rope: Maybe = None
    pse: Maybe = None
    pse_type: int = PseType.ADDED_BEFORE_SCALE
    # Where this device's rows and columns start in the whole sequence, for the slopes.
    query_start: Ints = None
    key_start: Ints = None
    drop_mask: Maybe = None
    keep_prob: float = 1.0
    # From these two, Ascend950 draws its own dropout mask.
    seed: int = 0
    offset: int = 0
    mask: Maybe = None
    sparse_mode: int = SparseMode.DEFAULT
    pre_tokens: int
    next_tokens: int
    prefix: Ints = None
    sink: Maybe = None
    scale: float
    heads: int
    layout: str
    # Where each of the packed sequences of layout TND ends.
    query_ends: Ints = None
    key_ends: Ints = None
    # "same_as_input" for statistics laid out TND; otherwise each sequence's are [head, row].
    statistics_layout: str | None = None
    # For blocks of rows of float8 inputs.
    query_scale: Maybe = None
    key_scale: Maybe = None
    value_scale: Maybe = None
    # CANN reserves the first; the others choose a precision, and here it is always float32.
    padding_mask: Maybe = None
    inner_precise: int = 0
    out_dtype: int = 0
    weight_scale: Maybe = None

    def __post_init__(self) -> None:
        self.layout = self.layout.upper()
        require(
            self.layout in _LAYOUTS,
            f"the layout is {self.layout!r}, not BNSD, BSND, BSH, SBH or TND",
        )
        require(
            (self.query_rope is None) == (self.key_rope is None),
            "query_rope and key_rope must be given together",
        )
        if self.mask is not None and self.mask.dtype not in (torch.bool, torch.uint8):
            raise TypeError(f"the mask cannot be {self.mask.dtype}; CANN takes bool or uint8")
        if self.sink is not None and not self.sink.numel():
            self.sink = None

    @property
    def _is_packed(self) -> bool:
        return self.layout == "TND"

    def _like_query(self, tensor: Tensor, at: _Sequence) -> Tensor:
        viewed = by_head(tensor, self.layout, self.heads)
        require(
            viewed.shape[1] == self.heads,
            f"head_num is {self.heads}, but the query has {viewed.shape[1]}",
        )
        return viewed[:, :, at.rows]

    def _like_key(self, tensor: Tensor, at: _Sequence) -> Tensor:
        heads = self.key.shape[-1] * self.heads // max(1, self.query.shape[-1])
        return by_head(tensor, self.layout, heads)[:, :, at.columns]

    def _statistics(self, tensor: Tensor, at: _Sequence) -> Tensor:
        if not self._is_packed:
            return tensor
        if self.statistics_layout == "same_as_input":
            return self._like_query(tensor, at)
        return tensor[at.rows].view(1, self.heads, size(at.rows), tensor.shape[-1])

    @functools.cached_property
    def _sequences(self) -> list[_Sequence]:
        if not self._is_packed:
            length = self.layout.index("S")
            lengths = self.query.shape[length], self.key.shape[length]
            return [_Sequence(0, slice(0, lengths[0]), slice(0, lengths[1]), 0)]
        both = spans(self.query_ends, len(self.query)), spans(self.key_ends, len(self.key))
        found, scores = [], 0
        for number, (rows, columns) in enumerate(zip(*both, strict=True)):
            found.append(_Sequence(number, rows, columns, scores))
            scores += size(rows) * size(columns)
        return found

    def _masking(self, at: _Sequence) -> dict[str, Any]:
        if self.mask is None:
            return {}
        mode, rows, columns = SparseMode(self.sparse_mode), size(at.rows), size(at.columns)
        require(mode != SparseMode.TREE, "sparse mode 9 is for inference only")
        if mode.is_dense:
            return {"hidden": self.mask[..., :rows, :columns] if self._is_packed else self.mask}
        mode.check_compressed(self.mask)
        used = [each for each in self._sequences if size(each.rows)] or [at]
        cut = {SparseMode.BOTTOM_RIGHT_THEN_BAND: used[-1], SparseMode.BAND_THEN_TOP_LEFT: used[0]}
        if cut.get(mode) is at:
            mode = SparseMode.BAND
        band = mode.band(rows, columns, self.pre_tokens, self.next_tokens)
        if mode != SparseMode.COMPRESSED_PREFIX:
            return {"band": band}
        count = (
            len(self._sequences) if self._is_packed else self.query.shape[self.layout.index("B")]
        )
        prefixes = self.prefix or []
        require(
            len(prefixes) == count, f"sparse mode 6 needs {count} prefix lengths: {self.prefix}"
        )
        if self._is_packed:
            return {"band": dataclasses.replace(band, prefixes=(prefixes[at.number],))}
        return {"band": dataclasses.replace(band, prefixes=tuple(prefixes))}

    def _dense_part(self, pse: Tensor, at: _Sequence) -> Tensor | None:
        """What of the pse or its gradient lies over these scores; None for one that is generated."""
        if self.pse_type >= PseType.SLOPES:
            return None
        if not self._is_packed:
            is_compressed = pse.dim() == 4 and pse.shape[2] == ALIBI_ROWS < size(at.rows)
            return None if is_compressed else pse
        if pse.dim() == 4:
            require(pse.shape[2] == ALIBI_ROWS, "with layout TND, a pse of rank 4 has 1024 rows")
            return None
        last = self._sequences[-1]
        if len(pse) == self.heads * last.columns.stop:
            start, rows = at.columns.start, 1
        else:
            count = self.heads * (last.scores_before + size(last.rows) * size(last.columns))
            require(pse.shape == (count,), f"pse has shape {list(pse.shape)}, not [{count}]")
            start, rows = at.scores_before, size(at.rows)
        shape = torch.Size((1, self.heads, rows, size(at.columns)))
        return pse.narrow(0, self.heads * start, shape.numel()).view(shape)

    def _biasing(self, at: _Sequence) -> dict[str, Any]:
        if self.pse is None:
            return {}
        kind, pse = PseType(self.pse_type), self.pse
        order = {"scales_bias": kind == PseType.ADDED_BEFORE_SCALE}
        if (dense := self._dense_part(pse, at)) is not None:
            return {**order, "bias": dense}
        if kind >= PseType.SLOPES:
            require(
                pse.dim() <= 2 and pse.shape[-1:] == (self.heads,),
                f"with pse_type {kind.value}, pse is [B, N] or [N], not {list(pse.shape)}",
            )
            pse = pse.view(-1, self.heads, 1, 1)
        if self._is_packed and len(pse) > 1:
            pse = pse[at.number, None]
        shift = (self.key_start or [0])[0] - (self.query_start or [0])[0]
        if at.number and self.sparse_mode == SparseMode.BAND_THEN_TOP_LEFT:
            # Only the first sequence was cut.
            shift = 0

        def bias(distances: Tensor) -> Tensor:
            if kind < PseType.SLOPES:
                # ALiBi depends only on the distance, and the last row has every causal one.
                return pse[:, :, -1, (distances - 1).clamp(-pse.shape[-1], -1)]
            apart = (distances + shift).abs().float()
            return -pse * (apart.sqrt() if kind == PseType.SLOPES_OF_ROOTS else apart)

        return {**order, "bias_by_distance": bias}

    def _kept(self, shape: tuple[int, ...], at: _Sequence, generator: torch.Generator) -> Tensor:
        if self.drop_mask is None:
            return torch.rand(shape, generator=generator) < self.keep_prob
        start, count = at.scores_before * self.heads, torch.Size(shape).numel()
        bits = np.unpackbits(
            self.drop_mask[start // 8 :].numpy(), None, start % 8 + count, "little"
        )
        return torch.from_numpy(bits[start % 8 :]).view(shape)

    def _plan(self, out: Tensor) -> list[tuple[Attention, _Sequence]]:
        """Checks the call, and reads no values."""
        plan = []
        for at in self._sequences:
            query = self._like_query(self.query, at)
            key, value = self._like_key(self.key, at), self._like_key(self.value, at)
            options = self._masking(at) | self._biasing(at)
            plan.append((Attention(query, key, value, self.scale, sink=self.sink, **options), at))
            shape = self._like_query(out, at).shape
            require(
                shape == (*query.shape[:3], value.shape[3]),
                f"the output, as BNSD, cannot have shape {list(shape)}",
            )
        return plan

    def _completed(
        self, plan: list[tuple[Attention, _Sequence]]
    ) -> Iterator[tuple[Attention, _Sequence]]:
        """The plan, with what has to be computed from values."""
        generator = generator_at(self.seed, self.offset) if self.keep_prob < 1 else None
        for planned, at in plan:
            query = _dequantised(planned.query, self.query_scale)
            key = _dequantised(planned.key, self.key_scale)
            value = _dequantised(planned.value, self.value_scale)
            if self.query_rope is not None and self.key_rope is not None:
                query = torch.cat([query, self._like_query(self.query_rope, at)], -1)
                key = torch.cat([key, self._like_key(self.key_rope, at)], -1)
            kept = None if generator is None else self._kept(planned.scores_shape, at, generator)
            changes: dict[str, Any] = {"query": query, "key": key, "value": value, "kept": kept}
            yield dataclasses.replace(planned, keep_prob=self.keep_prob, **changes), at

    def _clear_unused(self, ends: Ints, *tensors: Maybe) -> None:
        for tensor in tensors:
            if ends and self._is_packed and tensor is not None and tensor.dim():
                tensor[max(ends) :].zero_()


@dataclasses.dataclass(kw_only=True)
class ForwardCall(AttentionCall):
    row_max: Out
    row_sum: Out
    # CANN reserves it.
    softmax: Out | None
    out: Out

    def run(self) -> Phases:
        plan = self._plan(self.out)
        yield
        for attention, at in self._completed(plan):
            statistics = self._statistics(self.row_max, at), self._statistics(self.row_sum, at)
            attention.forward(self._like_query(self.out, at), *statistics)
        self._clear_unused(self.query_ends, self.row_max, self.row_sum, self.out)


@dataclasses.dataclass(kw_only=True)
class BackwardCall(AttentionCall):
    grad: Tensor
    row_max: Tensor
    row_sum: Tensor
    softmax: Maybe = None
    out: Tensor
    grad_scale: Maybe = None
    out_scale: Maybe = None
    # Like weight_scale, it only keeps a product in float8's range.
    d_score_scale: Maybe = None
    d_query: Out
    d_key: Out
    d_value: Out
    d_query_rope: Out | None = None
    d_key_rope: Out | None = None
    d_pse: Out | None = None
    d_sink: Out | None = None

    def run(self) -> Phases:
        plan = self._plan(self.out)
        pairs = (self.grad, self.out), (self.d_query, self.query), (self.d_key, self.key)
        for gradient, tensor in (*pairs, (self.d_value, self.value)):
            require(
                gradient.shape == tensor.shape,
                f"a gradient has shape {list(gradient.shape)}, not {list(tensor.shape)}",
            )
        yield
        # CANN has no gradient for a bias that it generates.
        for total in (self.d_pse, self.d_sink):
            if total is not None:
                total.zero_()
        for attention, at in self._completed(plan):
            self._differentiate(attention, at)
        self._clear_unused(self.query_ends, self.d_query, self.d_query_rope)
        self._clear_unused(self.key_ends, self.d_key, self.d_key_rope, self.d_value)

    def _differentiate(self, attention: Attention, at: _Sequence) -> None:
        saved = (
            _dequantised(self._like_query(self.grad, at), self.grad_scale),
            self._statistics(self.row_max.contiguous(), at),
            self._statistics(self.row_sum.contiguous(), at),
            _dequantised(self._like_query(self.out, at), self.out_scale),
        )
        d_query, d_key = self._like_query(self.d_query, at), self._like_key(self.d_key, at)
        has_pse = self.pse is not None
        d_pse = self._dense_part(self.d_pse, at) if has_pse and self.d_pse is not None else None
        others = self._like_key(self.d_value, at), d_pse
        if self.query_rope is None:
            attention.backward(*saved, (d_query, d_key, *others))
        else:
            joined = torch.empty_like(attention.query), torch.empty_like(attention.key)
            attention.backward(*saved, (*joined, *others))
            for both, first, rope, view in (
                (joined[0], d_query, self.d_query_rope, self._like_query),
                (joined[1], d_key, self.d_key_rope, self._like_key),
            ):
                first.copy_(both[..., : first.shape[-1]])
                if rope is not None:
                    view(rope, at).copy_(both[..., first.shape[-1] :])
        if self.sink is not None and self.d_sink is not None:
            self.d_sink += attention.sink_gradient(*saved)
