"""Manifold-constrained hyper-connections (mHC), which widen a residual stream into n streams.

`x` is [..., n, features]. `pre` mixes the streams into a layer's input, `post` spreads the layer's
output over them, and `res` mixes them with each other.
"""

import functools

from torch import Tensor

from ...checks import require, require_shape, up_to, within
from .. import Call, Faults, Float32, Maybe, Out, limit, manual_page

# What Sinkhorn's normalisation saves has rows of this length.
LANES = 8


class Streams(Call):
    x: Tensor

    @limit(source=manual_page("npu_mhc_pre"), operators=["aclnnMhcPreV2", "aclnnMhcSinkhorn"])
    def stream_count(self) -> Faults:
        return within("the number of streams", self.x.shape[-2], [4, 6, 8])


class Post(Streams):
    prototypes = {
        "aclnnMhcPost": "x res output post",
        "aclnnMhcPostBackward": "grad x res output post",
    }

    grad: Maybe = None
    res: Maybe
    output: Tensor
    post: Tensor

    def check(self) -> None:
        *tokens, streams, features = self.x.shape
        require_shape("hRes", self.res, *tokens, streams, streams)
        require_shape("hOut", self.output, *tokens, features)
        require_shape("hPost", self.post, *tokens, streams)
        require_shape("the gradient", self.grad, *self.x.shape)


class Mix(Streams):
    phi: Tensor
    alpha: Tensor
    gamma: Maybe
    cube_math: int = 0

    @functools.cached_property
    def parts(self) -> list[int]:
        """How many of phi's rows make pre, post and, if alpha has a third scale, res."""
        streams = self.x.shape[-2]
        return [streams, streams, streams**2][: len(self.alpha)]

    def check(self) -> None:
        (streams, features), scales = self.x.shape[-2:], list(self.alpha.shape)
        require(scales in ([2], [3]), f"alpha has shape {scales}, not [2] or [3]")
        require_shape("phi", self.phi, sum(self.parts), streams * features)
        require_shape("gamma", self.gamma, streams, features)


class Pre(Mix):
    prototypes = {"aclnnMhcPreV2": "x phi alpha bias gamma norm_eps pre_eps cube_math"}

    bias: Tensor
    norm_eps: float
    pre_eps: float

    def check(self) -> None:
        super().check()
        require_shape("bias", self.bias, sum(self.parts))


_SAVED = "x phi alpha input_grad post_grad res_grad rstd mix pre post gamma later_grad pre_eps"


class PreGradient(Mix):
    prototypes = {"aclnnMhcPreBackward": _SAVED, "aclnnMhcPreBackwardV2": f"{_SAVED} cube_math"}

    input_grad: Tensor
    post_grad: Tensor
    res_grad: Tensor
    rstd: Tensor
    mix: Tensor
    pre: Tensor
    post: Tensor
    later_grad: Maybe
    pre_eps: Float32


class Squares(Streams):
    """Here x is [..., n, n]."""

    def __post_init__(self) -> None:
        rows, columns = self.x.shape[-2:]
        require(
            self.x.numel() and rows == columns <= LANES, f"x cannot have shape {list(self.x.shape)}"
        )
        self.tokens, self.streams = self.x.numel() // rows**2, rows


class Sinkhorn(Squares, of="aclnnMhcSinkhorn"):
    eps: Float32
    iterations: int
    out: Out
    saved: Out | None
    saved_sums: Out | None

    def check(self) -> None:
        require(self.iterations > 0, f"there must be an iteration, and there are {self.iterations}")

    @limit(source=manual_page("npu_mhc_sinkhorn"))
    def iteration_count(self) -> Faults:
        return within("the number of iterations", self.iterations, up_to(100))


class SinkhornGradient(Squares, of="aclnnMhcSinkhornBackward"):
    """The result's gradient stands for x, whose shape it has."""

    saved: Tensor
    saved_sums: Tensor

    @property
    def steps(self) -> int:
        return 2 * max(1, self.saved_sums.numel() // (2 * self.tokens * LANES))

    def check(self) -> None:
        require_shape("sum", self.saved_sums, self.steps * self.tokens * LANES)
        require_shape("norm", self.saved, self.steps * self.tokens * self.streams * LANES)
