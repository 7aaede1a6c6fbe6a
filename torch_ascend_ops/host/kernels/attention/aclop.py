"""aclop's attention, which keeps its weights for the gradient."""

import functools

import torch
from torch import Tensor

from ...math import attention
from ...math.dropout import dropped
from .. import aclop
from ._dense import SharedKeys


@aclop(
    "AttentionScore",
    outputs=2,
    query_transpose=False,
    key_transpose=False,
    bmm_score_transpose_a=False,
    bmm_score_transpose_b=False,
)
def _attention_score(*tensors: Tensor, keep_prob: float) -> tuple[Tensor, Tensor]:
    query, key, value, bias, scale, mask = tensors
    scores = SharedKeys(key).products(query) * scale + bias
    drop = functools.partial(dropped, mask=mask, keep=keep_prob)
    out, _, total = attention.forward(scores, SharedKeys(value), altered=drop)
    return out.transpose(1, 2), scores.div_(total.clamp(min=1))


@aclop(
    "AttentionScoreGrad",
    outputs=3,
    query_transpose=False,
    key_transpose=False,
    value_transpose=False,
    dx_transpose=False,
)
def _attention_score_grad(*tensors: Tensor, keep_prob: float) -> tuple[Tensor, ...]:
    weights, grad, value, key, query, scale, mask = tensors
    d_key, d_value = torch.zeros_like(key), torch.zeros_like(value)
    keys, values = SharedKeys(key, d_key), SharedKeys(value, d_value)
    drop = functools.partial(dropped, mask=mask, keep=keep_prob)
    out = values.weighted(drop(weights))
    d_query, _ = attention.backward(weights, query, keys, values, float(scale), grad, out, drop)
    return tuple(each.transpose(1, 2) for each in (d_value, d_query, d_key))
