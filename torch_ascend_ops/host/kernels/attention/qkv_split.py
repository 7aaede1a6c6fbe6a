"""Splits the projection of torch's MultiheadAttention into a scaled query, a key and a value."""

from torch import Tensor

from .. import kernel, wide


@kernel()
def aclnnTransformBiasRescaleQkv(
    qkv: Tensor, bias: Tensor, heads: int
) -> tuple[Tensor, Tensor, Tensor]:
    query, key, value = (wide(qkv) + bias).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    return query * query.shape[-1] ** -0.5, key, value
