"""Quantisation after a linear map that spreads a token's outliers over all its features."""

from torch import Tensor

from ...dtypes import ScaleAlgorithm
from .. import UNPUBLISHED, Broken, Chip, Faults, Maybe, among, limit, reference_page, require
from .common import Scaling


class FlatQuant(Scaling):
    prototypes = {
        "aclnnFlatQuant": "x left right clip_ratio out scale_out",
        "aclnnFlatQuantV2": "x left right clip_ratio dtype_limit out scale_out",
    }

    left: Tensor
    right: Tensor
    clip_ratio: float

    def __post_init__(self) -> None:
        self.algorithm = ScaleAlgorithm.CEIL_FLOAT4 if self.dtype_limit else ScaleAlgorithm.FLOOR

    def check(self) -> None:
        require(self.clip_ratio > 0, f"clipRatio is {self.clip_ratio}; it must be above 0")

    @limit(source=UNPUBLISHED)
    def clip_ratio_fits(self) -> Faults:
        if self.clip_ratio > 1:
            yield Broken(f"clipRatio is {self.clip_ratio}; it must be at most 1")

    @limit(source=reference_page("ops-nn", "quant/flat_quant", "aclnnFlatQuantV2"))
    def factors_fit(self) -> Faults:
        shape, largest = list(self.x.shape), [262144, 256, 256]
        if not all(0 < size <= most for size, most in zip(shape, largest, strict=True)):
            yield Broken(f"x has shape {shape}; it must be from [1, 1, 1] to {largest}")


class RotateQuant(Scaling):
    prototypes = {
        "aclnnRotateQuant": """
            x rotation clip_ratio axis round_mode algorithm dtype_limit transposes out scale_out"""
    }

    rotation: Tensor
    clip_ratio: Maybe
    transposes: bool

    def check(self) -> None:
        require(
            self.axis in (-1, self.x.dim() - 1) and not self.transposes,
            "CANN quantises along the last axis only, and does not transpose",
        )

    @limit(source="hicann/ops-nn: matmul/rotate_quant/docs/aclnnRotateQuant.md")
    def rotation_fits(self) -> Faults:
        size, width = self.rotation.shape[-1], self.x.shape[-1]
        if self.chip is Chip.ASCEND950:
            yield from among("the rotation's size", size, [32, 64, 128])
        elif not (16 <= size <= 1024 and 128 <= width <= 16000):
            yield Broken(f"K is {size} and N is {width}; they must be 16 to 1024, and 128 to 16000")
        elif self.clip_ratio is not None:
            yield Broken("this chip takes no alpha")
