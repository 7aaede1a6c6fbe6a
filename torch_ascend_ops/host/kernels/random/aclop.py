"""aclop kernels that draw random numbers, and those that apply a dropout mask."""

import itertools

import torch
from torch import Tensor

from ...math.autograd import softmax_gradient
from ...math.dropout import dropped
from ...math.seeding import generator_at
from .. import aclop, aclop_table
from .dropout import aclnnDropoutDoMask, draw

# An operator that is given no offset keeps its own state, so that no two launches draw the same.
_launches = itertools.count()


def _generator(seed: Tensor, offset: Tensor) -> torch.Generator:
    return generator_at(seed.view(-1).tolist()[0], offset.view(-1).tolist()[-1])


aclop_table(
    {
        "MultinomialWithReplacement": lambda x, *state, numsamples, replacement: x.multinomial(
            numsamples, replacement, generator=_generator(*state)
        ),
        "StatelessBernoulli": lambda size, p, *state, dtype: torch.bernoulli(
            p.expand(size.tolist()), generator=_generator(*state)
        ),
        "StatelessRandomNormalV2": lambda size, key, counter, algorithm, dtype: torch.randn(
            size.tolist(), generator=_generator(key, counter)
        ),
        "StatelessRandomUniformV2": lambda size, key, counter, algorithm, dtype: torch.rand(
            size.tolist(), generator=_generator(key, counter), dtype=dtype
        ),
        "StatelessRandperm": lambda n, *state, layout, dtype: torch.randperm(
            int(n), generator=_generator(*state)
        ),
    }
)


@aclop("StatelessDropOutGenMask", writes=True)
def _draw_bit_mask(
    size: Tensor, keep: Tensor, seed: Tensor, seed1: Tensor, offset: Tensor, out: Tensor
) -> None:
    draw(out, 1 - float(keep), _generator(seed, offset))


@aclop("DropOutDoMask", writes=True)
def _apply_bit_mask(x: Tensor, mask: Tensor, keep: Tensor, out: Tensor) -> None:
    aclnnDropoutDoMask(x, mask, 1 - float(keep), out)


@aclop("DropOutGenMaskV3")
def _draw_byte_mask(
    size: Tensor, keep: Tensor, seed: int, seed2: int, *, shape: torch.Size
) -> Tensor:
    return torch.rand(shape, generator=generator_at(seed + seed2, next(_launches))) < keep


aclop("DropOutDoMaskV3")(dropped)


@aclop("AxpyWithSoftmaxAndDropOutDoMask", outputs=2)
def _add_softmax_dropout(
    x: Tensor, y: Tensor, mask: Tensor, alpha: float, input_keep_prob: float, axis: list[int]
) -> tuple[Tensor, Tensor]:
    weights = (x + alpha * y).softmax(axis[0])
    return weights, dropped(weights, mask, input_keep_prob)


@aclop("DropoutWithMulsAndSoftmaxGrad")
def _add_softmax_dropout_grad(
    grad: Tensor, mask: Tensor, y: Tensor, alpha: float, input_keep_prob: float, axes: list[int]
) -> Tensor:
    return alpha * softmax_gradient(y, dropped(grad, mask, input_keep_prob), axes)


@aclop("RandomChoiceWithMask", outputs=2)
def _choose_nonzero(x: Tensor, count: int, seed: int, seed2: int) -> tuple[Tensor, Tensor]:
    places = x.nonzero()
    generator = generator_at(seed, seed2 if seed or seed2 else next(_launches))
    chosen = places[torch.randperm(len(places), generator=generator)[:count].sort().values]
    padded = torch.constant_pad_nd(chosen, [0, 0, 0, count - len(chosen)])
    return padded, torch.arange(count) < len(chosen)
