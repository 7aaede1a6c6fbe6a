"""Quantisation with float32 scales that are taken from the data: by token, channel or block."""

from torch import Tensor

from .. import (
    BELOW_950,
    Broken,
    Chip,
    Faults,
    Float32,
    Maybe,
    Out,
    among,
    limit,
    reference_page,
    require,
    require_among,
)
from .common import Rounding, Scaling

_REDUCED_DIMS = {"pertoken": -1, "perchannel": -2, "pertensor": None}


class DynamicQuant(Scaling):
    _INPUTS, _OUTPUTS = "x smooth group_ends dst_type", "out scale_out offset_out"
    prototypes = {
        "aclnnDynamicQuant": "x smooth out scale_out",
        "aclnnDynamicQuantV2": f"{_INPUTS} {_OUTPUTS}",
        "aclnnDynamicQuantV3": f"{_INPUTS} is_symmetric granularity {_OUTPUTS}",
        "aclnnDynamicQuantV4": f"{_INPUTS} is_symmetric granularity dtype_limit {_OUTPUTS}",
    }

    smooth: Maybe
    group_ends: Maybe = None
    is_symmetric: bool | None = None
    granularity: str = "pertoken"
    dtype_limit: Float32 = 0
    offset_out: Out | None = None

    @property
    def reduced_dims(self) -> int | tuple[int, ...]:
        return _REDUCED_DIMS[self.granularity] or tuple(range(self.x.dim()))

    def check(self) -> None:
        super().check()
        require_among("quantMode", self.granularity, _REDUCED_DIMS)
        require(
            self.is_symmetric in (None, self.offset_out is None),
            "offsetOut goes with asymmetric quantisation, and only with that",
        )
        require(
            self.group_ends is None or self.smooth is not None,
            "groupIndex chooses among smoothScales, which is NULL",
        )

    @limit(BELOW_950, source=reference_page("ops-nn", "quant/dynamic_quant", "aclnnDynamicQuantV4"))
    def scales_are_per_token(self) -> Faults:
        return among("quantMode", self.granularity, ["pertoken"])

    @limit(source="hicann/ops-nn: quant/dynamic_quant/op_host/dynamic_quant_tiling.cpp")
    def experts_fit(self) -> Faults:
        if self.group_ends is not None and len(self.group_ends) > 1024:
            yield Broken(f"there are {len(self.group_ends)} groups; the limit is 1024")


_BLOCKS = "min_scale round_mode dst_type block_rows block_columns"


class BlockQuant(Scaling, Rounding):
    prototypes = {
        "aclnnDynamicBlockQuant": f"x {_BLOCKS} out scale_out",
        "aclnnDynamicBlockQuantV2": f"x {_BLOCKS} dtype_limit out scale_out",
    }

    group_ends: Maybe = None
    # It bounds what the data is multiplied by, which is the inverse of a scale.
    min_scale: float
    block_rows: int
    block_columns: int

    def check(self) -> None:
        super().check()
        require(self.min_scale >= 0, f"minScale is {self.min_scale}; it must not be negative")

    @limit(source=reference_page("ops-nn", "quant/dynamic_block_quant", "aclnnDynamicBlockQuant"))
    def block_size_is_offered(self) -> Faults:
        is_950 = self.chip is Chip.ASCEND950
        rows, columns = ([1, 64, 128, 256, 512], [64, 128, 192, 256]) if is_950 else ([1], [1, 128])
        yield from among("rowBlockSize", self.block_rows, rows)
        yield from among("colBlockSize", self.block_columns, columns)


class GroupedBlockQuant(BlockQuant):
    _INPUTS = f"x group_ends {_BLOCKS} group_list_type"
    prototypes = {
        "aclnnGroupedDynamicBlockQuant": f"{_INPUTS} out scale_out",
        "aclnnGroupedDynamicBlockQuantV2": f"{_INPUTS} dtype_limit out scale_out",
    }

    group_ends: Tensor
    group_list_type: int

    def check(self) -> None:
        super().check()
        fault = f"groupListType is {self.group_list_type}; CANN has only 0, for the groups' ends"
        require(self.group_list_type == 0, fault)
