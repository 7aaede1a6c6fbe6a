"""Manifold-constrained hyper-connections: mixing the streams, and normalising the mix."""

import math

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.operators.hyper_connections.mhc import (
    LANES,
    Mix,
    Pre,
    PreGradient,
    Sinkhorn,
    SinkhornGradient,
)
from ...math.norms import reciprocal_rms
from .. import Maybe, kernel, store, wide


@kernel()
def aclnnMhcPost(x: Tensor, res: Maybe, output: Tensor, post: Tensor) -> Tensor:
    mixed = wide(x) if res is None else res.mT @ wide(x)
    return mixed + post[..., None] * output[..., None, :]


@kernel()
def aclnnMhcPostBackward(
    grad: Tensor, x: Tensor, res: Maybe, output: Tensor, post: Tensor
) -> tuple[Tensor, Maybe, Tensor, Tensor]:
    grad = wide(grad)
    d_res = wide(x) @ grad.mT
    return (
        grad if res is None else res @ grad,
        d_res.zero_() if res is None else d_res,
        (post[..., None] * grad).sum(-2),
        (grad * output[..., None, :]).sum(-1),
    )


def _alpha_by_row(call: Mix) -> Tensor:
    return torch.cat([each.expand(rows) for each, rows in zip(call.alpha, call.parts, strict=True)])


@kernel()
def mix_streams(call: Pre) -> tuple[Tensor, Tensor, Tensor, Maybe, Maybe, Maybe]:
    """The layer's input, post and res; then, for the gradient, rstd, the projection and pre."""
    x, square = wide(call.x), call.parts[:2]
    rstd = reciprocal_rms(x, call.norm_eps, [-2, -1])[..., 0]
    mix = (x if call.gamma is None else x * call.gamma).flatten(-2) @ call.phi.T
    logits = (mix * rstd * _alpha_by_row(call) + call.bias).split(call.parts, -1)
    pre = logits[0].sigmoid() + call.pre_eps
    res = logits[2].unflatten(-1, square) if logits[2:] else x.new_zeros(*x.shape[:-2], *square)
    return (x * pre[..., None]).sum(-2), 2 * logits[1].sigmoid(), res, rstd[..., 0], mix, pre


@kernel()
def mix_streams_backward(call: PreGradient) -> tuple[Tensor, Tensor, Tensor, Tensor, Maybe]:
    x, rstd, phi, mix = wide(call.x), call.rstd[..., None], call.phi, call.mix
    input_grad, gate = wide(call.input_grad)[..., None, :], call.pre - call.pre_eps
    d_pre = (input_grad * x).sum(-1) * gate * (1 - gate)
    d_post = call.post_grad * call.post * (1 - call.post / 2)
    d_logits = torch.cat([d_pre, d_post, call.res_grad.flatten(-2)], -1)
    d_alpha = [part.sum() for part in (d_logits * mix * rstd).split(call.parts, -1)]
    d_mix = d_logits * _alpha_by_row(call) * rstd
    d_scaled = (d_mix @ phi).view(x.shape)
    through_rstd = (d_mix * mix).sum(-1, keepdim=True) * rstd.square() / phi.shape[1]
    scale = x.new_ones(()) if call.gamma is None else call.gamma
    dx = input_grad * call.pre[..., None] + d_scaled * scale - through_rstd[..., None] * x
    return (
        dx if call.later_grad is None else dx + call.later_grad,
        d_mix.flatten(0, -2).T @ (x * scale).reshape(-1, phi.shape[1]),
        torch.stack(d_alpha),
        d_logits.sum_to_size(len(phi)),
        (x * d_scaled).sum_to_size(x.shape[-2:]),
    )


# Note [Sinkhorn's saved steps]
# For the gradient, a card saves each step's matrix and sums, in the order in which it works: the
# tokens are dealt to the cores, and each core's share is cut into tiles that fit its buffer. A tile
# holds its matrices as [step, row, token, 8]. It holds its sums as [iteration, 2, ...], where those
# of the rows are [8, token], and those of the columns [token, 8].
_CORES = 64
_BUFFER_FLOATS = (248 * 1024 - 576) // 8


def _tiles(tokens: int, streams: int) -> list[int]:
    def floats(count: int) -> int:
        return 2 * LANES * (math.ceil(count * streams**2 / LANES) + count * (streams + 1))

    def cut(total: int, size: int) -> list[int]:
        return [min(size, total - start) for start in range(0, total, size)]

    size = share = math.ceil(tokens / _CORES)
    if floats(share) > _BUFFER_FLOATS:
        size = _BUFFER_FLOATS // floats(1) // LANES * LANES
    return [tile for count in cut(tokens, share) for tile in cut(count, size)]


@kernel()
def sinkhorn(call: Sinkhorn) -> None:
    """Normalises rows and columns in turn. The first step is a softmax."""
    x, eps, tokens, streams = call.x, call.eps, call.tokens, call.streams
    matrices = [x.reshape(tokens, streams, streams).softmax(-1)]
    matrix, sums = matrices[0] + eps, [x.new_ones(tokens, streams)]
    for step in range(1, 2 * call.iterations):
        dim = -2 if step % 2 else -1
        sums.append(matrix.sum(dim) + eps)
        matrix = matrix / sums[-1].unsqueeze(dim)
        matrices.append(matrix)
    store(call.out, matrix.view(x.shape))
    if call.saved is None or call.saved_sums is None:
        return
    # See Note [Sinkhorn's saved steps].
    tiles, spare = _tiles(tokens, streams), (0, LANES - streams)
    by_row = pad(torch.stack(matrices), spare).transpose(1, 2)
    store(call.saved, torch.cat([tile.flatten() for tile in by_row.split(tiles, 2)]))
    of_rows = pad(torch.stack(sums[::2]), spare, value=1).mT.split(tiles, 2)
    of_columns = pad(torch.stack(sums[1::2]), spare).split(tiles, 1)
    pairs = zip(of_rows, of_columns, strict=True)
    parts = [torch.cat([rows.flatten(1), columns.flatten(1)], 1) for rows, columns in pairs]
    store(call.saved_sums, torch.cat([part.flatten() for part in parts]))


@kernel()
def sinkhorn_backward(call: SinkhornGradient) -> Tensor:
    """See Note [Sinkhorn's saved steps]."""
    grad, steps, tokens, streams = call.x, call.steps, call.tokens, call.streams
    tiles = _tiles(tokens, streams)
    parts = call.saved.split([steps * streams * tile * LANES for tile in tiles])
    by_row = torch.cat([part.view(steps, streams, -1, LANES) for part in parts], 2)
    matrices = by_row.transpose(1, 2)[..., :streams]
    parts = call.saved_sums.split([steps * tile * LANES for tile in tiles])
    of_rows = torch.cat([part.view(steps, LANES, -1)[::2] for part in parts], 2).mT
    of_columns = torch.cat([part.view(steps, -1, LANES)[1::2] for part in parts], 1)
    upstream = grad.reshape(tokens, streams, streams)
    for step in reversed(range(steps)):
        dim, sums = (-2, of_columns) if step % 2 else (-1, of_rows)
        upstream = upstream - (upstream * matrices[step]).sum(dim, keepdim=True)
        if step:
            upstream /= sums[step // 2, :, :streams].unsqueeze(dim)
    return (upstream * matrices[0]).view(grad.shape)
