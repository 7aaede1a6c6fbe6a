"""Short causal convolutions over tokens, with one filter for each feature."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.lengths import size, spans_from, spans_of
from ...._cann.operators.convolution.causal import PANGU, Cached
from .. import kernel, require, wide


def _convolve(padded: Tensor, weight: Tensor) -> Tensor:
    """Along the first dimension, which begins with the len(weight) - 1 tokens that came before."""
    count = len(padded) - len(weight) + 1
    out = padded[:count] * weight[0]
    for tap in range(1, len(weight)):
        out.addcmul_(padded[tap : tap + count], weight[tap])
    return out


def _masked(tokens: Tensor, mask: Tensor | None) -> Tensor:
    return tokens if mask is None else tokens.where(mask.T[..., None], 0)


def _after_zeros(x: Tensor, weight: Tensor) -> Tensor:
    return pad(wide(x), (0, 0, 0, 0, len(weight) - 1, 0))


@kernel()
def aclnnMaskedCausalConv1d(x: Tensor, weight: Tensor, mask: Tensor | None) -> Tensor:
    return _masked(_convolve(_after_zeros(x, weight), weight), mask)


@kernel()
def aclnnMaskedCausalConv1dBackward(
    grad: Tensor, x: Tensor, weight: Tensor, mask: Tensor | None
) -> tuple[Tensor, Tensor]:
    grad, padded = _masked(wide(grad), mask), _after_zeros(x, weight)
    taps = [(grad * padded[tap : tap + len(x)]).sum((0, 1)) for tap in range(len(weight))]
    return _convolve(_after_zeros(grad.flip(0), weight), weight).flip(0), torch.stack(taps)


def _lines(call: Cached, sequence: int) -> tuple[int, list[int]]:
    """The line to read, and those to write: the last for the end, the others for blocks."""
    line = sequence if call.lines is None else call.lines[sequence].tolist()
    if isinstance(line, int):
        return line, [line]
    blocks = call.initial_block, call.first_block, call.last_block
    initial, first, last = (int(each[sequence]) for each in blocks if each is not None)
    require(min(initial, first, last - first) >= 0, "the block indices are out of order")
    return line[initial], [*line[first:last], line[last]]


def _history(call: Cached, sequence: int, line: int, computed: int | None) -> Tensor:
    before = len(call.weight) - 1
    if computed == 0:
        return call.x.new_zeros(before, call.x.shape[-1])
    if call.accepted is None:
        return call.states[line]
    count = int(call.accepted[sequence]) - 1 + before
    require(before <= count <= call.states.shape[1], "numAcceptedTokens is out of range")
    return call.states[line, :count]


def _sequence(call: Cached, sequence: int, tokens: Tensor) -> Tensor | None:
    read, written = _lines(call, sequence)
    if read == call.pad_line:
        return None
    require(all(0 <= line < len(call.states) for line in (read, *written)), "no such state")
    computed = None if call.computed is None else int(call.computed[sequence])
    before = len(call.weight) - 1
    padded = torch.cat([_history(call, sequence, read, computed), tokens])
    kept = padded[-call.states.shape[1] :]
    call.states[written[-1], -len(kept) :] = kept
    padded = padded[-(before + len(tokens)) :]
    for back, line in enumerate(reversed(written[:-1])):
        in_last_block = ((computed or 0) + len(tokens) - 1) % call.block_size + 1
        end = len(tokens) - in_last_block - back * call.block_size
        require(end > 0, "the block indices span more tokens than there are")
        call.states[line, -before:] = padded[end : end + before]
    y = _convolve(wide(padded), call.weight)
    if call.mode == PANGU:
        y[: max(0, before - (computed or 0))] = 0
    return y.add_(tokens) if call.residual else y


@kernel(trial=False)
def cached_convolution(call: Cached) -> None:
    x = call.x.flatten(0, -2)
    if call.starts is None:
        spans = spans_of([call.x.shape[1]] * len(call.x), len(x))
    else:
        spans = spans_from(call.starts.tolist(), len(x))[1:]
    # A card skips the padding. Here it keeps its input.
    y = x.clone()
    for sequence, rows in enumerate(spans):
        if size(rows) and (result := _sequence(call, sequence, x[rows])) is not None:
            y[rows] = result
    call.out.copy_(y.view(call.out.shape))
