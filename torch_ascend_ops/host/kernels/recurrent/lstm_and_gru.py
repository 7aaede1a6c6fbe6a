"""LSTM and GRU. As on a card, `dropout` is accepted and has no effect.

torch_npu packs sequences with their padding left in, so packed data is [time * batch, feature].
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from .. import Maybe, Out, OutList, kernel, store, wide
from ._cells import GRU, LSTM, Stack, Tensors

Saved = OutList | None


def _wide(tensors: Iterable[Tensor]) -> list[Tensor]:
    return [wide(tensor) for tensor in tensors]


def _store(outs: Iterable[Tensor], values: Iterable[Tensor]) -> None:
    for out, value in zip(outs, values, strict=True):
        store(out, value)


def _by_time(sequence: Tensor, batch_first: bool, batch_sizes: Maybe) -> Tensor:
    if batch_sizes is not None:
        return sequence.view(len(batch_sizes), -1, sequence.shape[-1])
    return sequence.transpose(0, 1) if batch_first else sequence


def _active(batch_sizes: Maybe, batch: int) -> Maybe:
    if batch_sizes is None:
        return None
    return (torch.arange(batch, device=batch_sizes.device) < batch_sizes[:, None])[..., None]


def _forward(
    stack: Stack, x: Tensor, output: Tensor, finals: Tensors, saved: Sequence[Saved]
) -> None:
    result, states, sweeps = stack.forward(wide(x))
    _store([output, *finals], [result, *states])
    if saved:
        for outs, values in zip(saved, zip(*sweeps, strict=True), strict=True):
            _store(outs or [], values)


def _backward(
    stack: Stack,
    x: Tensor,
    saved: Sequence[Tensors],
    grad: Maybe,
    d_final: Sequence[Maybe],
    gradients: Tensors,
) -> None:
    if grad is None:
        grad = x.new_zeros(*x.shape[:2], stack.directions * stack.initial[0].shape[-1])
    d_state = [torch.zeros_like(stack.initial[0]) if d is None else wide(d) for d in d_final]
    sweeps = [_wide(parts) for parts in zip(*saved, strict=True)]
    dx, d_initial, d_parameters = stack.backward(wide(x), sweeps, wide(grad), d_state)
    _store(gradients, [dx, *d_initial, *d_parameters])


# One parameter to a line would hide how these prototypes are grouped.
# fmt: off
@kernel()
def aclnnLSTM(
    input: Tensor, parameters: list[Tensor], initial: list[Tensor], batch_sizes: Maybe,
    has_bias: bool, layers: int, dropout: float, train: bool, bidirectional: bool,
    batch_first: bool, output: Out, hy: Out, cy: Out,
    i: Saved, g: Saved, f: Saved, o: Saved, h: Saved, c: Saved, tanh_c: Saved,
) -> None:
    x, y = (_by_time(sequence, batch_first, batch_sizes) for sequence in (input, output))
    active = _active(batch_sizes, x.shape[1])
    stack = Stack(LSTM, _wide(parameters), _wide(initial), layers, 1 + bidirectional, active)
    _forward(stack, x, y, [hy, cy], [i, g, f, o, h, c, tanh_c] if train else [])


@kernel()
def aclnnLstmBackward(
    input: Tensor, initial: list[Tensor], parameters: list[Tensor], dy: Maybe, dh: Maybe, dc: Maybe,
    i: list[Tensor], g: list[Tensor], f: list[Tensor], o: list[Tensor],
    h: list[Tensor], c: list[Tensor], tanh_c: list[Tensor], batch_sizes: Maybe,
    has_bias: bool, layers: int, dropout: float, train: bool, bidirectional: bool,
    batch_first: bool, mask: list[bool] | None,
    d_input: Out, dh0: Out, dc0: Out, d_parameters: OutList,
) -> None:
    x, dx = (_by_time(sequence, batch_first, batch_sizes) for sequence in (input, d_input))
    grad = None if dy is None else _by_time(dy.contiguous(), batch_first, batch_sizes)
    active = _active(batch_sizes, x.shape[1])
    stack = Stack(LSTM, _wide(parameters), _wide(initial), layers, 1 + bidirectional, active)
    _backward(stack, x, [i, g, f, o, h, c, tanh_c], grad, [dh, dc], [dx, dh0, dc0, *d_parameters])


@kernel()
def aclnnGRU(
    input: Tensor, parameters: list[Tensor], initial: Tensor, batch_sizes: Maybe,
    has_bias: bool, layers: int, dropout: float, train: bool, bidirectional: bool,
    batch_first: bool, output: Out, hy: Out, r: Saved, z: Saved, n: Saved, hn: Saved, h: Saved,
) -> None:
    x, y = (_by_time(sequence, batch_first, None) for sequence in (input, output))
    stack = Stack(GRU, _wide(parameters), [wide(initial)], layers, 1 + bidirectional)
    _forward(stack, x, y, [hy], [r, z, n, hn, h] if train else [])


@kernel()
def aclnnGRUBackward(
    input: Tensor, parameters: list[Tensor], initial: Tensor, dy: Tensor, dh: Tensor,
    r: list[Tensor], z: list[Tensor], n: list[Tensor], hn: list[Tensor], h: list[Tensor],
    batch_sizes: Maybe, has_bias: bool, layers: int, bidirectional: bool, batch_first: bool,
    d_input: Out, dh0: Out, d_parameters: OutList,
) -> None:
    x, dx, grad = (_by_time(sequence, batch_first, None) for sequence in (input, d_input, dy))
    stack = Stack(GRU, _wide(parameters), [wide(initial)], layers, 1 + bidirectional)
    _backward(stack, x, [r, z, n, hn, h], grad, [dh], [dx, dh0, *d_parameters])
# fmt: on


@kernel()
def aclnnThnnFusedLstmCell(
    from_input: Tensor, from_hidden: Tensor, c0: Tensor, input_bias: Maybe, hidden_bias: Maybe
) -> tuple[Tensor, Tensor, Tensor]:
    biases = (bias for bias in (input_bias, hidden_bias) if bias is not None)
    i, g, f, o, h, c, _ = LSTM.step(sum(biases, wide(from_input)), from_hidden, [c0, c0])
    return h, c, torch.cat([i, f, g, o], dim=1)


@kernel()
def aclnnThnnFusedLstmCellBackward(
    dh: Maybe, dc: Maybe, c0: Tensor, c: Tensor, gates: Tensor, has_bias: bool
) -> tuple[Tensor, Tensor, Tensor | None]:
    i, f, g, o = wide(gates).chunk(4, dim=1)
    tanh_c = wide(c).tanh()
    d_state = [torch.zeros_like(tanh_c) if d is None else wide(d) for d in (dh, dc)]
    d_gates, _, (_, dc0) = LSTM.step_back([i, g, f, o, o * tanh_c, c, tanh_c], [c0, c0], d_state)
    return d_gates, dc0, d_gates.sum(0)
