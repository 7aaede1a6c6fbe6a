"""RMS normalisation fused with quantisation."""

from torch import Tensor

from .. import UNPUBLISHED, Broken, Faults, Maybe, Out, limit, require, require_among
from .common import Converting
from .mx import Microscaling


class Normalising(Converting):
    """What is normalised is `x`, or its sum with `x2`."""

    x2: Maybe = None
    gamma: Tensor
    beta: Maybe = None
    eps: float = 0
    wants_rstd: bool = False
    sum_out: Out | None = None
    rstd_out: Out | None = None

    @property
    def gamma_is_a_row(self) -> bool:
        """Its leading 1 is then no dimension to normalise over."""
        return self.gamma.dim() == 2 and self.gamma.shape[0] == 1

    def check(self) -> None:
        super().check()
        shape, whole = list(self.gamma.shape[self.gamma_is_a_row :]), list(self.x.shape)
        fits = shape and shape == whole[-len(shape) :]
        require(fits, f"gamma's shape {shape} does not end x's, {whole}")
        has_room = self.rstd_out is not None or not self.wants_rstd
        require(has_room, "outputRstd is true, but rstdOut is NULL")


class Adding(Normalising):
    x2: Tensor

    @limit(source=UNPUBLISHED)
    def addends_match(self) -> Faults:
        if self.x.shape != self.x2.shape:
            yield Broken(f"x1 has shape {list(self.x.shape)}, but x2 {list(self.x2.shape)}")


class NormStatic(Normalising):
    prototypes = {
        "aclnnRmsNormQuant": "x gamma beta scale offset eps out",
        "aclnnRmsNormQuantV3": "x gamma scale offset beta eps divides wants_rstd out rstd_out",
    }

    scale: Tensor
    offset: Maybe
    scale2: Maybe = None
    offset2: Maybe = None
    # CANN reserves it: whatever its value, the scales lie along gamma's dimensions.
    axis: int = -1
    # aclnnRmsNormQuant divides by the scale, although torch_npu's page says that it multiplies.
    divides: bool = True
    out2: Out | None = None
    norm_out: Out | None = None


_TWO_SCALES = "x x2 gamma scale scale2 offset offset2"


class AddNormStatic(NormStatic, Adding):
    prototypes = {"aclnnAddRmsNormQuant": f"{_TWO_SCALES} axis eps divides out out2 sum_out"}

    out2: Out
    sum_out: Out


class AddNormStaticV2(NormStatic, Adding):
    prototypes = {
        "aclnnAddRmsNormQuantV2": f"{_TWO_SCALES} beta axis eps divides out out2 sum_out norm_out"
    }


class AddNormDynamic(Adding):
    prototypes = {
        "aclnnAddRmsNormDynamicQuantV2": """
            x x2 gamma smooth smooth2 beta eps mask out out2 sum_out scale_out scale_out2"""
    }

    smooth: Maybe
    smooth2: Maybe
    mask: list[bool] | None
    out2: Out
    sum_out: Out
    scale_out: Out
    scale_out2: Out

    @property
    def wanted(self) -> list[bool]:
        return self.mask or [True, self.smooth is not None and self.smooth2 is not None]

    @limit(source=UNPUBLISHED)
    def smooth_scales_are_used(self) -> Faults:
        for is_wanted, smooth in zip(self.wanted, (self.smooth, self.smooth2), strict=True):
            if smooth is not None and not is_wanted:
                yield Broken("a smooth scale was given for an output that is not computed")


_MX = "gamma beta eps algorithm round_mode dst_type wants_rstd out"


class NormMx(Normalising, Microscaling):
    prototypes = {"aclnnRmsNormDynamicMxQuant": f"x {_MX} scale_out rstd_out"}


class AddNormMx(NormMx, Adding):
    prototypes = {"aclnnAddRmsNormDynamicMxQuant": f"x x2 {_MX} sum_out scale_out rstd_out"}

    sum_out: Out


class NormGradient(Normalising):
    prototypes = {
        "aclnnRmsNormGradQuant": "grad x rstd gamma scale offset quant_mode divides out d_gamma_out"
    }
    gamma_is_a_row = False

    grad: Tensor
    rstd: Tensor
    scale: Tensor
    offset: Maybe
    quant_mode: str
    divides: bool
    d_gamma_out: Out

    def check(self) -> None:
        super().check()
        require_among("quantMode", self.quant_mode, ["static"])
