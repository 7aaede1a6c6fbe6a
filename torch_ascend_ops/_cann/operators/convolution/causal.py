"""Short causal convolutions over tokens, with one filter for each feature."""

from torch import Tensor

from .. import Call, Faults, Maybe, Out, limit, manual_page, require, require_shape, within

PANGU = 1
_PAGE = manual_page("npu_fused_causal_conv1d")
_INPUTS = """x weight states starts lines initial_state_mode bias accepted computed first_block
last_block initial_block activation pad_line run_mode longest residual block_size mode"""


class Causal(Call):
    x: Tensor
    weight: Tensor

    @limit(source=_PAGE)
    def fused_sizes(self) -> Faults:
        yield from within("the number of taps", len(self.weight), [3])
        if isinstance(self, Cached):
            yield from within("the number of features", self.x.shape[-1], range(64, 16_385, 16))


class Masked(Causal):
    prototypes = {
        "aclnnMaskedCausalConv1d": "x weight mask",
        "aclnnMaskedCausalConv1dBackward": "grad x weight mask",
    }

    mask: Maybe
    grad: Maybe = None

    def check(self) -> None:
        length, batch, features = self.x.shape
        require_shape("the gradient", self.grad, *self.x.shape)
        require_shape("weight", self.weight, len(self.weight), features)
        require_shape("mask", self.mask, batch, length)


class Cached(Causal, of="aclnnFusedCausalConv1d"):
    """For serving: each sequence's last tokens wait in a line of `states` for its next call.

    CANN documents `initial_state_mode`, `bias`, `activation` and `run_mode` as having no effect.
    """

    states: Out
    starts: Maybe
    # One line for each sequence or, with prefix caching, one for each of its blocks.
    lines: Maybe
    initial_state_mode: Maybe
    bias: Maybe
    accepted: Maybe
    computed: Maybe
    first_block: Maybe
    last_block: Maybe
    initial_block: Maybe
    activation: int
    pad_line: int
    run_mode: int
    longest: int
    residual: int
    block_size: int
    mode: int
    out: Out

    def check(self) -> None:
        taps, features = self.weight.shape
        require(self.x.shape[-1] == self.states.shape[-1] == features, "the features differ")
        require(self.states.shape[1] >= taps - 1, f"a state must hold {taps - 1} tokens")
        require(self.x.dim() == 3 or self.starts is not None, "packed tokens need queryStartLoc")
        require_shape("y", self.out, *self.x.shape)
        batch = len(self.x) if self.starts is None else len(self.starts) - 1
        blocks = self.first_block, self.last_block, self.initial_block
        for tensor in (self.lines, self.accepted, self.computed, *blocks):
            require(tensor is None or len(tensor) == batch, f"there are {batch} sequences")
        require(self.mode != PANGU or self.computed is not None, "pangu needs numComputedTokens")
        if self.lines is not None and self.lines.dim() == 2:
            require(
                all(each is not None for each in (self.computed, *blocks)) and self.block_size > 1,
                "prefix caching needs numComputedTokens, the three block indices and a block size",
            )


class CachedInPlace(Cached):
    prototypes = {"aclnnInplaceFusedCausalConv1d": _INPUTS}

    x: Out
    out: Out = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.out = self.x
