"""LSTM and GRU cells, and their sweeps through time, forward and backward.

A step returns what CANN saves for the backward pass: four gates, the new state, and for an LSTM the
tanh of its cell. Sequences are [time, batch, feature].
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import linear

Tensors = Sequence[Tensor]

# Where the state starts among the saved tensors. Its first part is the hidden state.
_STATE = 4


@dataclass(frozen=True)
class Cell:
    # (the input's share of the gates, the hidden state's share, state) -> saved
    step: Callable[[Tensor, Tensor, Tensors], Tensors]
    # (saved, the state before, the new state's gradient) -> the gradients of step's three arguments
    step_back: Callable[[Tensors, Tensors, Tensors], tuple[Tensor, Tensor, Tensors]]


def _lstm_step(from_input: Tensor, from_hidden: Tensor, state: Tensors) -> Tensors:
    i, f, g, o = (from_input + from_hidden).chunk(4, dim=1)
    i, f, g, o = i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()
    c = f * state[1] + i * g
    tanh_c = c.tanh()
    return i, g, f, o, o * tanh_c, c, tanh_c


def _lstm_step_back(
    saved: Tensors, before: Tensors, d_state: Tensors
) -> tuple[Tensor, Tensor, Tensors]:
    i, g, f, o, _, _, tanh_c = saved
    dh, dc = d_state
    dc = dc + dh * o * (1 - tanh_c * tanh_c)
    di, df = dc * g * i * (1 - i), dc * before[1] * f * (1 - f)
    d_gates = torch.cat([di, df, dc * i * (1 - g * g), dh * tanh_c * o * (1 - o)], dim=1)
    return d_gates, d_gates, (torch.zeros_like(dh), dc * f)


def _gru_step(from_input: Tensor, from_hidden: Tensor, state: Tensors) -> Tensors:
    (xr, xz, xn), (hr, hz, hn) = from_input.chunk(3, dim=1), from_hidden.chunk(3, dim=1)
    r, z = (xr + hr).sigmoid(), (xz + hz).sigmoid()
    n = (xn + r * hn).tanh()
    return r, z, n, hn, n.lerp(state[0], z)


def _gru_step_back(
    saved: Tensors, before: Tensors, d_state: Tensors
) -> tuple[Tensor, Tensor, Tensors]:
    r, z, n, hn, _ = saved
    (dh,) = d_state
    dn = dh * (1 - z) * (1 - n * n)
    dr, dz = dn * hn * r * (1 - r), dh * (before[0] - n) * z * (1 - z)
    return torch.cat([dr, dz, dn], dim=1), torch.cat([dr, dz, dn * r], dim=1), (dh * z,)


LSTM = Cell(_lstm_step, _lstm_step_back)
GRU = Cell(_gru_step, _gru_step_back)


@dataclass(frozen=True)
class Sweep:
    """One layer in one direction."""

    cell: Cell
    # Those of the input and of the hidden state, then their biases, if there are any.
    weights: Tensors
    initial: Tensors
    reverse: bool
    # [time, batch, 1]. Past its sequence's end, a state stands still and the output is zero.
    active: Tensor | None

    def _times(self, x: Tensor) -> range:
        return range(len(x))[:: -1 if self.reverse else 1]

    def _if_active(self, time: int, new: Tensors, old: Tensors) -> Tensors:
        if self.active is None:
            return new
        return [a.where(self.active[time], b) for a, b in zip(new, old, strict=True)]

    def masked(self, sequence: Tensor) -> Tensor:
        return sequence if self.active is None else sequence.where(self.active, 0)

    def state_at(self, saved: Tensors, time: int) -> Tensors:
        return [part[time] for part in saved[_STATE : _STATE + len(self.initial)]]

    def forward(self, x: Tensor) -> Tensors:
        """What each step saved, stacked over time."""
        input_bias, hidden_bias = self.weights[2:] or (None, None)
        from_input = linear(x, self.weights[0], input_bias)
        state, steps = self.initial, {}
        span = slice(_STATE, _STATE + len(state))
        for time in self._times(x):
            from_hidden = linear(state[0], self.weights[1], hidden_bias)
            saved = steps[time] = list(self.cell.step(from_input[time], from_hidden, state))
            state = saved[span] = self._if_active(time, saved[span], state)
        in_order = (steps[time] for time in range(len(x)))
        return [torch.stack(parts) for parts in zip(*in_order, strict=True)]

    def backward(
        self, x: Tensor, saved: Tensors, d_output: Tensor, d_state: Tensors
    ) -> tuple[Tensor, Tensors, Tensors]:
        """The gradients of x, of the initial state and of the weights."""
        times, d_output = self._times(x), self.masked(d_output)
        d_input, d_hidden = x.new_empty(2, *x.shape[:2], len(self.weights[0]))
        hidden_before = torch.empty_like(saved[_STATE])
        for time in reversed(times):
            before = self.initial if time == times[0] else self.state_at(saved, time - times.step)
            d_state = [d_state[0] + d_output[time], *d_state[1:]]
            d_input[time], d_hidden[time], d_before = self.cell.step_back(
                [part[time] for part in saved], before, d_state
            )
            d_before = [d_before[0] + d_hidden[time] @ self.weights[1], *d_before[1:]]
            d_state = self._if_active(time, d_before, d_state)
            hidden_before[time] = before[0]
        d_input, d_hidden = self.masked(d_input), self.masked(d_hidden)
        d_weights = [
            d_input.flatten(0, 1).T @ x.flatten(0, 1),
            d_hidden.flatten(0, 1).T @ hidden_before.flatten(0, 1),
            d_input.sum((0, 1)),
            d_hidden.sum((0, 1)),
        ]
        return d_input @ self.weights[0], d_state, d_weights[: len(self.weights)]


@dataclass(frozen=True)
class Stack:
    """Layers of sweeps. Parameters, states and saved tensors go by layer, then by direction."""

    cell: Cell
    parameters: Tensors
    initial: Tensors
    layers: int
    directions: int
    active: Tensor | None = None

    def _sweeps(self, layer: int) -> dict[int, Sweep]:
        count = len(self.parameters) // (self.layers * self.directions)
        return {
            index: Sweep(
                self.cell,
                self.parameters[index * count : (index + 1) * count],
                [part[index] for part in self.initial],
                index % self.directions == 1,
                self.active,
            )
            for index in range(layer * self.directions, (layer + 1) * self.directions)
        }

    def _output(self, layer: int, saved: Sequence[Tensors]) -> Tensor:
        sweeps = self._sweeps(layer).items()
        return torch.cat([sweep.masked(saved[index][_STATE]) for index, sweep in sweeps], dim=2)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensors, Sequence[Tensors]]:
        """The output, the final state, and what each sweep saved."""
        saved, finals = [], []
        for layer in range(self.layers):
            for sweep in self._sweeps(layer).values():
                saved.append(sweep.forward(x))
                finals.append(sweep.state_at(saved[-1], 0 if sweep.reverse else -1))
            x = self._output(layer, saved)
        return x, [torch.stack(parts) for parts in zip(*finals, strict=True)], saved

    def backward(
        self, x: Tensor, saved: Sequence[Tensors], grad: Tensor, d_final: Tensors
    ) -> tuple[Tensor, Tensors, Tensors]:
        """The gradients of x, of the initial state and of the parameters."""
        d_initial = [torch.empty_like(part) for part in self.initial]
        d_parameters: list[Tensor] = []
        for layer in reversed(range(self.layers)):
            below = self._output(layer - 1, saved) if layer else x
            shares, grad = grad.chunk(self.directions, dim=2), torch.zeros_like(below)
            for index, sweep in reversed(self._sweeps(layer).items()):
                d_state = [part[index] for part in d_final]
                d_below, d_first, d_weights = sweep.backward(
                    below, saved[index], shares[sweep.reverse], d_state
                )
                grad += d_below
                d_parameters[:0] = d_weights
                for part, value in zip(d_initial, d_first, strict=True):
                    part[index] = value
        return grad, d_initial, d_parameters
