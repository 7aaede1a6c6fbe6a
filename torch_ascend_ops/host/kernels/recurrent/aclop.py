"""One layer and direction of a GRU. Weights are [inputs, 3 * hidden], in the order reset, update, new."""

from typing import Any

import torch
from torch import Tensor

from .. import aclop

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


@aclop("DynamicGRUV2", outputs=6, activation="tanh", is_training=True, **_PLAIN_LAYER)
def _gru(*tensors: Tensor) -> tuple[Tensor, ...]:
    x, input_weight, hidden_weight, input_bias, hidden_bias, _, state = tensors
    state, steps = state.reshape(x.size(1), -1), []
    for inputs in x @ input_weight + input_bias:
        x_reset, x_update, x_new = inputs.chunk(3, 1)
        h_reset, h_update, h_new = (state @ hidden_weight + hidden_bias).chunk(3, 1)
        reset, update = (x_reset + h_reset).sigmoid(), (x_update + h_update).sigmoid()
        new = (x_new + reset * h_new).tanh()
        state = new.lerp(state, update)
        steps.append((state, state, update, reset, new, h_new))
    return tuple(map(torch.stack, zip(*steps, strict=True)))


@aclop("DynamicGRUV2Grad", outputs=6, bias_type="no_bias", **_PLAIN_LAYER)
def _gru_grad(*tensors: Tensor) -> tuple[Tensor, ...]:
    x, input_weight, hidden_weight, _, first, states, dy, d_state, *gates, _, _ = tensors
    earlier = torch.cat([first.reshape(states[:1].shape), states[:-1]])
    d_state = d_state.reshape(states.shape[1:])
    d_inputs, d_hidden = x.new_empty(2, *x.shape[:2], hidden_weight.size(1))
    for step in reversed(range(len(x))):
        update, reset, new, h_new = (gate[step] for gate in gates)
        d_state = d_state + dy[step]
        d_new = d_state * (1 - update) * (1 - new * new)
        d_update = d_state * (earlier[step] - new) * update * (1 - update)
        d_reset = d_new * h_new * reset * (1 - reset)
        d_inputs[step] = torch.cat([d_reset, d_update, d_new], 1)
        d_hidden[step] = torch.cat([d_reset, d_update, d_new * reset], 1)
        d_state = d_state * update + d_hidden[step] @ hidden_weight.T
    return (
        x.flatten(0, 1).T @ d_inputs.flatten(0, 1),
        earlier.flatten(0, 1).T @ d_hidden.flatten(0, 1),
        d_inputs.sum((0, 1)),
        d_hidden.sum((0, 1)),
        d_inputs @ input_weight.T,
        d_state,
    )
