"""aclop's attention, which keeps its weights for the gradient."""

from torch import Tensor

from ...math.autograd import softmax_gradient
from ...math.dropout import dropped
from .. import aclop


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
    weights = (query @ key.mT * scale + bias).softmax(-1)
    return (dropped(weights, mask, keep_prob) @ value).transpose(1, 2), weights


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
    d_scores = softmax_gradient(weights, dropped(grad @ value.mT, mask, keep_prob), [-1]) * scale
    results = dropped(weights, mask, keep_prob).mT @ grad, d_scores @ key, d_scores.mT @ query
    return tuple(each.transpose(1, 2) for each in results)
