"""Manifold-constrained hyper-connections (mHC), which widen a residual stream into n streams.

`x` is [..., n, features]. `pre` mixes the streams into a layer's input, `post` spreads the layer's
output over them, and `res` mixes them with each other.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...._cann.checks import require_shape
from .. import Float32, Out, kernel, require, store, wide


def _check_post(x: Tensor, res: Tensor | None, output: Tensor, post: Tensor) -> None:
    *tokens, streams, features = x.shape
    require_shape("hRes", res, *tokens, streams, streams)
    require_shape("hOut", output, *tokens, features)
    require_shape("hPost", post, *tokens, streams)


@kernel()
def aclnnMhcPost(x: Tensor, res: Tensor | None, output: Tensor, post: Tensor) -> Tensor:
    _check_post(x, res, output, post)
    mixed = wide(x) if res is None else res.mT @ wide(x)
    return mixed + post[..., None] * output[..., None, :]


@kernel()
def aclnnMhcPostBackward(
    grad: Tensor, x: Tensor, res: Tensor | None, output: Tensor, post: Tensor
) -> tuple[Tensor, Tensor | None, Tensor, Tensor]:
    _check_post(x, res, output, post)
    require_shape("the gradient", grad, *x.shape)
    grad = wide(grad)
    d_res = wide(x) @ grad.mT
    return (
        grad if res is None else res @ grad,
        d_res.zero_() if res is None else d_res,
        (post[..., None] * grad).sum(-2),
        (grad * output[..., None, :]).sum(-1),
    )


def _parts(x: Tensor, phi: Tensor, alpha: Tensor, gamma: Tensor | None) -> list[int]:
    """How many of phi's rows make pre, post and, if alpha has a third scale, res."""
    streams, features = x.shape[-2:]
    require(alpha.shape in ((2,), (3,)), f"alpha has shape {list(alpha.shape)}, not [2] or [3]")
    parts = [streams, streams, streams**2][: len(alpha)]
    require_shape("phi", phi, sum(parts), streams * features)
    require_shape("gamma", gamma, streams, features)
    return parts


def _by_row(alpha: Tensor, parts: list[int]) -> Tensor:
    return torch.cat([scale.expand(count) for scale, count in zip(alpha, parts, strict=True)])


@kernel()
def aclnnMhcPreV2(
    x: Tensor,
    phi: Tensor,
    alpha: Tensor,
    bias: Tensor,
    gamma: Tensor | None,
    norm_eps: float,
    pre_eps: float,
    cube_math: int,
    layer_input: Out,
    post: Out,
    res: Out,
    rstd_out: Out | None,
    mix_out: Out | None,
    pre_out: Out | None,
) -> None:
    parts, x = _parts(x, phi, alpha, gamma), wide(x)
    require_shape("bias", bias, sum(parts))
    rstd = x.square().mean((-2, -1)).add_(norm_eps).rsqrt_()
    mix = (x if gamma is None else x * gamma).flatten(-2) @ phi.T
    logits = (mix * rstd[..., None] * _by_row(alpha, parts) + bias).split(parts, -1)
    pre = logits[0].sigmoid() + pre_eps
    store(layer_input, (x * pre[..., None]).sum(-2))
    store(post, 2 * logits[1].sigmoid())
    store(res, logits[2].unflatten(-1, parts[:2]) if logits[2:] else torch.zeros_like(res))
    for out, value in ((rstd_out, rstd), (mix_out, mix), (pre_out, pre)):
        if out is not None:
            store(out, value)


@kernel()
def aclnnMhcPreBackwardV2(
    x: Tensor,
    phi: Tensor,
    alpha: Tensor,
    input_grad: Tensor,
    post_grad: Tensor,
    res_grad: Tensor,
    rstd: Tensor,
    mix: Tensor,
    pre: Tensor,
    post: Tensor,
    gamma: Tensor | None,
    later_grad: Tensor | None,
    pre_eps: Float32,
    cube_math: int,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    parts, x, rstd = _parts(x, phi, alpha, gamma), wide(x), rstd[..., None]
    input_grad, gate = wide(input_grad)[..., None, :], pre - pre_eps
    d_pre = (input_grad * x).sum(-1) * gate * (1 - gate)
    d_logits = torch.cat([d_pre, post_grad * post * (1 - post / 2), res_grad.flatten(-2)], -1)
    d_alpha = [part.sum() for part in (d_logits * mix * rstd).split(parts, -1)]
    d_mix = d_logits * _by_row(alpha, parts) * rstd
    d_scaled = (d_mix @ phi).view(x.shape)
    through_rstd = (d_mix * mix).sum(-1, keepdim=True) * rstd.square() / phi.shape[1]
    scale = x.new_ones(()) if gamma is None else gamma
    dx = input_grad * pre[..., None] + d_scaled * scale - through_rstd[..., None] * x
    return (
        dx if later_grad is None else dx + later_grad,
        d_mix.flatten(0, -2).T @ (x * scale).reshape(-1, phi.shape[1]),
        torch.stack(d_alpha),
        d_logits.sum_to_size(len(phi)),
        (x * d_scaled).sum_to_size(x.shape[-2:]),
    )


def aclnnMhcPreBackward(*values: Any) -> Any:
    return aclnnMhcPreBackwardV2(*values, 0)  # type: ignore[call-arg]


# The same prototype, less the last input.
aclnnMhcPreBackward.__annotations__ = dict(aclnnMhcPreBackwardV2.__annotations__)
del aclnnMhcPreBackward.__annotations__["cube_math"]
kernel()(aclnnMhcPreBackward)

# Note [Sinkhorn's saved steps]
# For the gradient, a card saves each step's matrix and sums, in the order in which it works: the
# tokens are dealt to the cores, and each core's share is cut into tiles that fit its buffer. A tile
# holds its matrices as [step, row, token, 8]. It holds its sums as [iteration, 2, ...], where those
# of the rows are [8, token], and those of the columns [token, 8].
_CORES, _LANES = 64, 8
_BUFFER_FLOATS = (248 * 1024 - 576) // 8


def _tiles(tokens: int, streams: int) -> list[int]:
    def floats(count: int) -> int:
        return 2 * _LANES * (math.ceil(count * streams**2 / _LANES) + count * (streams + 1))

    def cut(total: int, size: int) -> list[int]:
        return [min(size, total - start) for start in range(0, total, size)]

    size = share = math.ceil(tokens / _CORES)
    if floats(share) > _BUFFER_FLOATS:
        size = _BUFFER_FLOATS // floats(1) // _LANES * _LANES
    return [tile for count in cut(tokens, share) for tile in cut(count, size)]


def _check_square(x: Tensor) -> tuple[int, int]:
    rows, columns = x.shape[-2:]
    require(x.numel() and rows == columns <= _LANES, f"x cannot have shape {list(x.shape)}")
    return x.numel() // rows**2, rows


@kernel()
def aclnnMhcSinkhorn(
    x: Tensor, eps: Float32, iterations: int, out: Out, saved: Out | None, saved_sums: Out | None
) -> None:
    """Normalises rows and columns in turn. The first step is a softmax."""
    tokens, streams = _check_square(x)
    require(iterations > 0, f"there must be an iteration, and there are {iterations}")
    matrices = [x.reshape(tokens, streams, streams).softmax(-1)]
    matrix, sums = matrices[0] + eps, [x.new_ones(tokens, streams)]
    for step in range(1, 2 * iterations):
        dim = -2 if step % 2 else -1
        sums.append(matrix.sum(dim) + eps)
        matrix = matrix / sums[-1].unsqueeze(dim)
        matrices.append(matrix)
    store(out, matrix.view(x.shape))
    if saved is None or saved_sums is None:
        return
    # See Note [Sinkhorn's saved steps].
    tiles, spare = _tiles(tokens, streams), (0, _LANES - streams)
    by_row = pad(torch.stack(matrices), spare).transpose(1, 2)
    store(saved, torch.cat([tile.flatten() for tile in by_row.split(tiles, 2)]))
    of_rows = pad(torch.stack(sums[::2]), spare, value=1).mT.split(tiles, 2)
    of_columns = pad(torch.stack(sums[1::2]), spare).split(tiles, 1)
    pairs = zip(of_rows, of_columns, strict=True)
    parts = [torch.cat([rows.flatten(1), columns.flatten(1)], 1) for rows, columns in pairs]
    store(saved_sums, torch.cat([part.flatten() for part in parts]))


@kernel()
def aclnnMhcSinkhornBackward(grad: Tensor, saved: Tensor, saved_sums: Tensor) -> Tensor:
    """See Note [Sinkhorn's saved steps]."""
    tokens, streams = _check_square(grad)
    steps = max(1, saved_sums.numel() // (2 * tokens * _LANES)) * 2
    require_shape("sum", saved_sums, steps * tokens * _LANES)
    require_shape("norm", saved, steps * tokens * streams * _LANES)
    tiles = _tiles(tokens, streams)
    parts = saved.split([steps * streams * tile * _LANES for tile in tiles])
    by_row = torch.cat([part.view(steps, streams, -1, _LANES) for part in parts], 2)
    matrices = by_row.transpose(1, 2)[..., :streams]
    parts = saved_sums.split([steps * tile * _LANES for tile in tiles])
    of_rows = torch.cat([part.view(steps, _LANES, -1)[::2] for part in parts], 2).mT
    of_columns = torch.cat([part.view(steps, -1, _LANES)[1::2] for part in parts], 1)
    upstream = grad.reshape(tokens, streams, streams)
    for step in reversed(range(steps)):
        dim, sums = (-2, of_columns) if step % 2 else (-1, of_rows)
        upstream = upstream - (upstream * matrices[step]).sum(dim, keepdim=True)
        if step:
            upstream /= sums[step // 2, :, :streams].unsqueeze(dim)
    return (upstream * matrices[0]).view(grad.shape)
