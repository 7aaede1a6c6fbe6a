"""Short causal convolutions over tokens, with one filter for each feature."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.checks import require_shape
from ...math.sequences import lengths_from, spans_of
from .. import Out, kernel, require, wide
from .._phases import Phases, versions

_PANGU = 1


def _convolve(padded: Tensor, weight: Tensor) -> Tensor:
    """Along the first dimension, which begins with the len(weight) - 1 tokens that came before."""
    count = len(padded) - len(weight) + 1
    out = padded[:count] * weight[0]
    for tap in range(1, len(weight)):
        out.addcmul_(padded[tap : tap + count], weight[tap])
    return out


def _masked(tokens: Tensor, weight: Tensor, mask: Tensor | None) -> Tensor:
    length, batch, features = tokens.shape
    require_shape("weight", weight, len(weight), features)
    require_shape("mask", mask, batch, length)
    return tokens if mask is None else tokens.where(mask.T[..., None], 0)


def _after_zeros(x: Tensor, weight: Tensor) -> Tensor:
    return pad(wide(x), (0, 0, 0, 0, len(weight) - 1, 0))


@kernel()
def aclnnMaskedCausalConv1d(x: Tensor, weight: Tensor, mask: Tensor | None) -> Tensor:
    return _masked(_convolve(_after_zeros(x, weight), weight), weight, mask)


@kernel()
def aclnnMaskedCausalConv1dBackward(
    grad: Tensor, x: Tensor, weight: Tensor, mask: Tensor | None
) -> tuple[Tensor, Tensor]:
    require_shape("the gradient", grad, *x.shape)
    grad, padded = _masked(wide(grad), weight, mask), _after_zeros(x, weight)
    taps = [(grad * padded[tap : tap + len(x)]).sum((0, 1)) for tap in range(len(weight))]
    return _convolve(_after_zeros(grad.flip(0), weight), weight).flip(0), torch.stack(taps)


@dataclass
class _CachedConvolution:
    """For serving: each sequence's last tokens wait in a line of `states` for its next call.

    CANN documents `initial_state_mode`, `bias`, `activation` and `run_mode` as having no effect.
    """

    x: Tensor
    weight: Tensor
    states: Out
    starts: Tensor | None
    # One line for each sequence or, with prefix caching, one for each of its blocks.
    lines: Tensor | None
    initial_state_mode: Tensor | None
    bias: Tensor | None
    accepted: Tensor | None
    computed: Tensor | None
    first_block: Tensor | None
    last_block: Tensor | None
    initial_block: Tensor | None
    activation: int
    pad_line: int
    run_mode: int
    longest: int
    residual: int
    block_size: int
    mode: int
    out: Out

    def _check(self) -> None:
        taps, features = self.weight.shape
        require(self.x.shape[-1] == self.states.shape[-1] == features, "the features differ")
        require(self.states.shape[1] >= taps - 1, f"a state must hold {taps - 1} tokens")
        require(self.x.dim() == 3 or self.starts is not None, "packed tokens need queryStartLoc")
        require_shape("y", self.out, *self.x.shape)
        batch = len(self.x) if self.starts is None else len(self.starts) - 1
        blocks = self.first_block, self.last_block, self.initial_block
        for tensor in (self.lines, self.accepted, self.computed, *blocks):
            require(tensor is None or len(tensor) == batch, f"there are {batch} sequences")
        require(self.mode != _PANGU or self.computed is not None, "pangu needs numComputedTokens")
        if self.lines is not None and self.lines.dim() == 2:
            require(
                all(each is not None for each in (self.computed, *blocks)) and self.block_size > 1,
                "prefix caching needs numComputedTokens, the three block indices and a block size",
            )

    def _lines(self, sequence: int) -> tuple[int, list[int]]:
        """The line to read, and those to write: the last for the end, the others for blocks."""
        line = sequence if self.lines is None else self.lines[sequence].tolist()
        if isinstance(line, int):
            return line, [line]
        blocks = self.initial_block, self.first_block, self.last_block
        initial, first, last = (int(each[sequence]) for each in blocks if each is not None)
        require(min(initial, first, last - first) >= 0, "the block indices are out of order")
        return line[initial], [*line[first:last], line[last]]

    def _history(self, sequence: int, line: int, computed: int | None) -> Tensor:
        before = len(self.weight) - 1
        if computed == 0:
            return self.x.new_zeros(before, self.x.shape[-1])
        if self.accepted is None:
            return self.states[line]
        count = int(self.accepted[sequence]) - 1 + before
        require(before <= count <= self.states.shape[1], "numAcceptedTokens is out of range")
        return self.states[line, :count]

    def _sequence(self, sequence: int, tokens: Tensor) -> Tensor | None:
        read, written = self._lines(sequence)
        if read == self.pad_line:
            return None
        require(all(0 <= line < len(self.states) for line in (read, *written)), "no such state")
        computed = None if self.computed is None else int(self.computed[sequence])
        before = len(self.weight) - 1
        padded = torch.cat([self._history(sequence, read, computed), tokens])
        kept = padded[-self.states.shape[1] :]
        self.states[written[-1], -len(kept) :] = kept
        padded = padded[-(before + len(tokens)) :]
        for back, line in enumerate(reversed(written[:-1])):
            in_last_block = ((computed or 0) + len(tokens) - 1) % self.block_size + 1
            end = len(tokens) - in_last_block - back * self.block_size
            require(end > 0, "the block indices span more tokens than there are")
            self.states[line, -before:] = padded[end : end + before]
        y = _convolve(wide(padded), self.weight)
        if self.mode == _PANGU:
            y[: max(0, before - (computed or 0))] = 0
        return y.add_(tokens) if self.residual else y

    def run(self) -> Phases:
        self._check()
        yield
        x = self.x.flatten(0, -2)
        if self.starts is None:
            lengths = [self.x.shape[1]] * len(self.x)
        else:
            lengths = lengths_from(self.starts.tolist())
        # A card skips the padding. Here it keeps its input.
        y = x.clone()
        spans = spans_of(lengths, len(x))
        for sequence, span in enumerate(spans if self.starts is None else spans[1:]):
            rows = slice(span.start, span.stop)
            if span and (result := self._sequence(sequence, x[rows])) is not None:
                y[rows] = result
        self.out.copy_(y.view(self.out.shape))


@dataclass
class _InPlace(_CachedConvolution):
    x: Out
    out: Out = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.out = self.x


_INPUTS = """x weight states starts lines initial_state_mode bias accepted computed first_block
last_block initial_block activation pad_line run_mode longest residual block_size mode"""

versions(__name__, _CachedConvolution, _InPlace.run, aclnnFusedCausalConv1d=f"{_INPUTS} out")
versions(__name__, _InPlace, _InPlace.run, aclnnInplaceFusedCausalConv1d=_INPUTS)
