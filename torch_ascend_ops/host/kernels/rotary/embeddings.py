"""The operators that apply rotary position embeddings and nothing else."""

import torch
from torch import Tensor

from ...math.rope import Pairing, arranged, rotate, rotate_start, turned
from .. import Out, kernel, require, store, wide
from .._phases import Phases, phased

# Where the heads are in the layouts BSND, SBND, BNSD and TND.
_HEAD_DIMS = {1: 2, 2: 2, 3: 1, 4: 1}


@kernel(has_cpp_entry=True)
def aclnnRotaryPositionEmbedding(x: Tensor, cos: Tensor, sin: Tensor, mode: int) -> Tensor:
    return rotate(x, cos, sin, Pairing(mode))


@kernel()
def aclnnRotaryPositionEmbeddingV2(
    x: Tensor, cos: Tensor, sin: Tensor, mode: int, rotation: Tensor | None
) -> Tensor:
    if rotation is None:
        return rotate(x, cos, sin, Pairing(mode))
    return (wide(x) * cos).addcmul_(wide(x) @ wide(rotation), sin)


@kernel()
def aclnnRotaryPositionEmbeddingGrad(
    grad: Tensor,
    cos: Tensor,
    sin: Tensor,
    x: Tensor | None,
    mode: int,
    dx: Out,
    d_cos: Out | None,
    d_sin: Out | None,
) -> None:
    grad, pairing = wide(grad), Pairing(mode)
    d_arranged = grad * cos - turned(grad * sin, pairing)
    if pairing == Pairing.INTERLEAVE_HALF:
        d_arranged = d_arranged.unflatten(-1, (2, -1)).mT.flatten(-2)
    store(dx, d_arranged)
    if x is not None and d_cos is not None and d_sin is not None:
        x = arranged(x, pairing)
        store(d_cos, (grad * x).sum_to_size(cos.shape))
        store(d_sin, (grad * turned(x, pairing)).sum_to_size(sin.shape))


@kernel()
def aclnnInterleaveRope(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    return rotate(x, cos, sin, Pairing.INTERLEAVE_HALF)


@kernel()
def aclnnApplyRotaryPosEmbV2(
    query: Out, key: Out, cos: Tensor, sin: Tensor, layout: int, mode: str | None
) -> None:
    require(layout in _HEAD_DIMS, f"the layout is {layout}, not from 1 to 4")
    require(cos.shape[_HEAD_DIMS[layout]] == 1, f"cos has shape {list(cos.shape)}, not one head")
    pairing = Pairing[(mode or "half").upper()]
    for x in (query, key):
        store(x, rotate_start(x, cos, sin, pairing))


@kernel()
def aclnnApplyRotaryPosEmb(query: Out, key: Out, cos: Tensor, sin: Tensor, layout: int) -> None:
    aclnnApplyRotaryPosEmbV2(query, key, cos, sin, layout, "half")


def _axis_of_each_pair(sections: list[int], is_interleaved: bool) -> Tensor:
    """Whether a pair's position is that in time, height or width."""
    if not is_interleaved:
        return torch.arange(len(sections)).repeat_interleave(torch.tensor(sections))
    axes = torch.zeros(sum(sections), dtype=torch.int64)
    for axis in (1, 2):
        axes[axis : 3 * sections[axis] : 3] = axis
    return axes


@phased
def aclnnRopeWithSinCosCacheV2(
    positions: Tensor,
    query: Tensor,
    key: Tensor,
    table: Tensor,
    sections: list[int] | None,
    head_size: int,
    pairs_halves: bool,
    is_interleaved: int,
    query_out: Out,
    key_out: Out,
) -> Phases:
    """A row of `table` is a position's cosines and then its sines."""
    # Where the caller gave none, torch_npu passes three numbers from memory that it has freed.
    sections = sections if sections and positions.dim() == 2 else []
    require(
        positions.shape == ((len(sections), len(query)) if sections else (len(query),)),
        f"positions has shape {list(positions.shape)}, for {len(query)} tokens and "
        f"{len(sections) or 'no'} sections",
    )
    pairs, odd = divmod(table.shape[1], 2)
    require(
        not odd and 2 * pairs <= head_size, f"{table.shape[1]} features of {head_size} cannot turn"
    )
    require(sum(sections) in (0, pairs), f"the sections {sections} do not add up to {pairs}")
    require(not is_interleaved or len(sections) in (0, 3), "only three sections can be interleaved")
    for x, out in ((query, query_out), (key, key_out)):
        require(
            len(x) == len(query) and x.shape[1] % head_size == 0 and out.shape == x.shape,
            f"shape {list(x.shape)} is not [{len(query)}, heads x {head_size}]",
        )
    yield
    angles = torch.nn.functional.embedding(positions, table).unflatten(-1, (2, pairs))
    if sections:
        axes = _axis_of_each_pair(sections, bool(is_interleaved))
        angles = angles.gather(0, axes.expand(1, *angles.shape[1:]))[0]
    doubled = angles.tile(2) if pairs_halves else angles.repeat_interleave(2, -1)
    pairing = Pairing.HALF if pairs_halves else Pairing.INTERLEAVE
    for x, out in ((query, query_out), (key, key_out)):
        heads = x.unflatten(1, (-1, head_size))
        store(out, rotate_start(heads, doubled[:, :1], doubled[:, 1:], pairing).flatten(1))


@phased
def aclnnRopeWithSinCosCache(
    positions: Tensor,
    query: Tensor,
    key: Tensor,
    table: Tensor,
    sections: list[int] | None,
    head_size: int,
    pairs_halves: bool,
    query_out: Out,
    key_out: Out,
) -> Phases:
    return aclnnRopeWithSinCosCacheV2(
        positions, query, key, table, sections, head_size, pairs_halves, 0, query_out, key_out
    )
