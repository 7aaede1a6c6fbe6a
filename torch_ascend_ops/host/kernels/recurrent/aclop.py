"""One layer and direction of an LSTM or a GRU. Their matrices are [feature, gates].

A GRU's gates are in the order reset, update, new.
"""

from typing import Any

import torch
from torch import Tensor

from .. import Maybe, aclop
from ._cells import GRU, LSTM, Cell, Sweep, Tensors

_PLAIN_LAYER: dict[str, Any] = {
    "direction": "UNIDIRECTIONAL",
    "cell_depth": 1,
    "keep_prob": 1,
    "cell_clip": -1,
    "num_proj": 0,
    "time_major": True,
    "gate_order": "rzh",
    "reset_after": True,
}


def _sweep(
    cell: Cell,
    matrices: Tensors,
    biases: list[Maybe],
    initial: Tensors,
    mask: Maybe = None,
    direction: str = "",
) -> Sweep:
    """A mask without dimensions stands for none."""
    zeros = matrices[0].new_zeros(matrices[0].shape[1])
    weights = [each.T for each in matrices] + [zeros if each is None else each for each in biases]
    state = [part.reshape(-1, len(matrices[1])) for part in initial]
    active = None if mask is None or mask.dim() == 0 else mask[..., :1].bool()
    return Sweep(cell, weights, state, direction == "REDIRECTIONAL", active)


@aclop("DynamicGRUV2", outputs=6, activation="tanh", is_training=True, **_PLAIN_LAYER)
def _gru(*tensors: Tensor) -> Tensors:
    x, *matrices, input_bias, hidden_bias, _, h0 = tensors
    r, z, n, hn, h = _sweep(GRU, matrices, [input_bias, hidden_bias], [h0]).forward(x)
    return h, h, z, r, n, hn


@aclop("DynamicGRUV2Grad", outputs=6, bias_type="no_bias", **_PLAIN_LAYER)
def _gru_grad(*tensors: Tensor) -> Tensors:
    x, *matrices, _, h0, h, dy, dh, z, r, n, hn, _, _ = tensors
    sweep = _sweep(GRU, matrices, [None, None], [h0])
    dx, d_initial, d_weights = sweep.backward(x, [r, z, n, hn, h], dy, [dh.reshape(h.shape[1:])])
    return d_weights[0].T, d_weights[1].T, *d_weights[2:], dx, *d_initial


# Below Ascend950, torch_npu builds LSTMCell, and an LSTM of several sweeps, from these four.
# The attributes other than the direction never vary.
@aclop("DynamicRNNV2", outputs=8)
def _lstm(*tensors: Tensor, direction: str, **attributes: object) -> Tensors:
    x, *matrices, bias, mask, h0, c0 = tensors
    sweep = _sweep(LSTM, matrices, [bias, None], [h0, c0], mask, direction)
    i, g, f, o, h, c, tanh_c = sweep.forward(x)
    return sweep.masked(h), h, c, i, g, f, o, tanh_c


@aclop("DynamicRNN", outputs=8)
def _joined_lstm(x: Tensor, weight: Tensor, *rest: Tensor, **attributes: Any) -> Tensors:
    return _lstm(x, *weight.tensor_split([x.shape[2]]), *rest, **attributes)


@aclop("DynamicRNNV2Grad", outputs=6)
def _lstm_grad(*tensors: Tensor, direction: str, **attributes: object) -> Tensors:
    x, *matrices, _, h0, c0, h, c, dy, dh, dc, i, g, f, o, tanh_c, mask = tensors[:17]
    sweep = _sweep(LSTM, matrices, [None, None], [h0, c0], mask, direction)
    # A cell's one step comes without its time dimension.
    x, *saved = (t.view(len(dy), *t.shape[-2:]) for t in (x, i, g, f, o, h, c, tanh_c))
    dx, d_initial, (d_input, d_hidden, d_bias, _) = sweep.backward(x, saved, dy, [dh, dc])
    return d_input.T, d_hidden.T, d_bias, dx, *d_initial


@aclop("DynamicRNNGrad", outputs=5)
def _joined_lstm_grad(
    x: Tensor, weight: Tensor, bias: Tensor, *rest: Tensor, **attributes: Any
) -> Tensors:
    gradients = _lstm_grad(x, *weight.tensor_split([x.shape[2]]), *rest, **attributes)
    return torch.cat(list(gradients[:2])), *gradients[2:]
