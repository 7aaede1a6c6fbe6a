"""What the calls that quantise share."""

from torch import Tensor

from ...._common.dtypes import HIFLOAT8
from ...._common.tensors import dtype_name
from ...dtypes import FLOAT4, MX_BLOCK, ScaleAlgorithm, check_dst_type
from .. import Call, Faults, Out, among, limit, reference_page

MX_PAGE = reference_page("ops-nn", "quant/dynamic_mx_quant", "aclnnDynamicMxQuantV3")


class Converting(Call):
    """`dst_type` repeats the dtype of `out`, where the prototype has it."""

    prototypes = {
        "aclnnAntiMxQuant": "x _ _ dst_type out",
        "aclnnAscendAntiQuant": "x _ _ dst_type _ out",
        "aclnnGroupQuant": "x _ _ _ dst_type out",
    }

    x: Tensor
    dst_type: int | None = None
    round_mode: str | None = None
    out: Out

    def check(self) -> None:
        if self.dst_type is not None:
            check_dst_type(self.dst_type, self.out)


class Scaling(Converting):
    """It takes its scales from the data. The last four fields are for the MX formats."""

    scale_out: Out
    # It replaces the dtype's largest value, unless it is 0.
    dtype_limit: float = 0
    axis: int = -1
    block: int = MX_BLOCK
    algorithm: int = ScaleAlgorithm.FLOOR
    least_maximum: float = 0

    @property
    def used_range(self) -> float:
        """hifloat8 is most precise near 1, so a caller may use only a part of its range. 0 is all."""
        return self.dtype_limit if self.out.dtype == HIFLOAT8 else 0


class Rounding(Converting):
    @limit(source=MX_PAGE)
    def rounding_suits_the_dtype(self) -> Faults:
        dtype = self.out.dtype
        if self.round_mode is not None and dtype != HIFLOAT8:
            taken = ["rint", "round", "floor"] if dtype in FLOAT4 else ["rint"]
            yield from among("roundMode", self.round_mode, taken, f"for {dtype_name(dtype)} ")
