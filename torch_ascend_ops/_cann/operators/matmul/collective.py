"""Matrix products fused with a collective, for tensor parallelism."""

from typing import ClassVar

from torch import Tensor

from ...checks import Broken, Faults, require, require_among, require_together
from .. import Call, Ints, Maybe, Out, limit, manual_page

DYNAMIC_PER_TOKEN = 7
_PAGES = "; ".join(map(manual_page, ["npu_all_gather_base_mm", "npu_mm_reduce_scatter_base"]))
_DEEPEST = 65534


class Collective(Call):
    x: Tensor
    weight: Tensor
    bias: Maybe
    x_scale: Maybe = None
    scale: Maybe = None
    group_size: int = 0
    transposes_weight: bool = False
    group: str
    reduction: str = "sum"
    # These choose how a card overlaps the product and the collective, and change no result.
    comm_mode: str = ""
    turns: int = 0
    stream_mode: int = 0
    out: Out

    def check(self) -> None:
        require_among("reduce_op", self.reduction, ("sum",))


_SUM = "group reduction turns stream_mode"
_SUM_IN_MODE = "group reduction comm_mode turns stream_mode"


class AllReduce(Collective):
    prototypes = {
        "aclnnMatmulAllReduce": f"x weight bias {_SUM} out",
        "aclnnMatmulAllReduceV2": f"x weight bias addend {_SUM} out",
        "aclnnMatmulAllReduceV3": f"x weight bias addend {_SUM_IN_MODE} out",
    }

    addend: Maybe = None
    # Only the quantised operators have these.
    send_scale: Maybe = None
    return_scale: Maybe = None
    sends_tiles: int = 0


class WeightOnlyAllReduce(AllReduce):
    _INPUTS = "x weight bias antiquant_scale antiquant_offset addend"
    prototypes = {
        "aclnnWeightQuantMatmulAllReduce": f"{_INPUTS} {_SUM} group_size out",
        "aclnnWeightQuantMatmulAllReduceV2": f"{_INPUTS} {_SUM_IN_MODE} group_size out",
    }

    antiquant_scale: Tensor
    antiquant_offset: Maybe


class QuantAllReduce(AllReduce):
    _FIRST = "x weight bias addend"
    _LATER = f"{_FIRST} x_scale scale send_scale return_scale"
    prototypes = {
        "aclnnQuantMatmulAllReduce": f"{_FIRST} scale {_SUM} out",
        "aclnnQuantMatmulAllReduceV2": f"{_FIRST} scale x_scale {_SUM} out",
        "aclnnQuantMatmulAllReduceV3": f"{_FIRST} scale x_scale send_scale return_scale {_SUM} out",
        "aclnnQuantMatmulAllReduceV4": f"{_LATER} {_SUM} group_size sends_tiles out",
        "aclnnQuantMatmulAllReduceV5": f"{_LATER} {_SUM_IN_MODE} group_size sends_tiles out",
    }

    scale: Tensor

    def check(self) -> None:
        super().check()
        require_among("comm_quant_mode", self.sends_tiles, (0, 1))
        require_together("the two comm_quant_scales", self.send_scale, self.return_scale)


class ByRows(Collective):
    """The ranks divide the rows of x, or of the result."""

    quant_scale: Maybe = None
    block_size: int = 0
    amax_out: Out | None = None

    def check(self) -> None:
        super().check()
        self.refuse_reserved("quant_scale amax_out")
        require_among("block_size", self.block_size, (0,))
        require(self.scale is not None or self.weight.itemsize > 1, "a quantised x2 needs a scale")

    @limit(source=_PAGES)
    def overlapped_depth_fits(self) -> Faults:
        if not 256 <= self.x.shape[1] <= _DEEPEST:
            fault = f"k is {self.x.shape[1]}; it must be from 256 to {_DEEPEST}"
            yield Broken(fault, "Call the collective and the product separately")


class AllGather(ByRows):
    prototypes = {
        "aclnnAllGatherMatmul": "x weight bias group gather_index turns stream_mode out gathered_out",
        "aclnnAllGatherMatmulV2": """
            x weight bias x_scale scale quant_scale block_size group gather_index
            turns stream_mode group_size comm_mode out gathered_out amax_out""",
    }

    gather_index: int
    gathered_out: Out | None

    def check(self) -> None:
        super().check()
        require_among("gather_index", self.gather_index, (0,))


class ReduceScatter(ByRows):
    prototypes = {
        "aclnnMatmulReduceScatter": f"x weight bias {_SUM} out",
        "aclnnMatmulReduceScatterV2": f"""
            x weight bias x_scale scale quant_scale block_size {_SUM}
            group_size comm_mode out amax_out""",
    }


class Exchange(Collective):
    """But for dynamic quantisation, the modes repeat what the scales' shapes and dtypes say."""

    taken_axes: ClassVar[list[int]]

    axes: Ints
    transposes_x: bool
    comm_scale: Maybe = None
    x_offset: Maybe = None
    offset: Maybe = None
    x_mode: int = 0
    weight_mode: int = 0
    comm_quant_mode: int = 0
    comm_dtype: int = 0

    def check(self) -> None:
        axes = self.taken_axes
        self.refuse_reserved("comm_scale x_offset offset")
        require(not self.axes or self.axes == axes, f"all2all_axes can only be {axes}")
        require(not self.transposes_x, "x1 cannot be transposed")
        require_among("x1_quant_mode", self.x_mode, range(DYNAMIC_PER_TOKEN + 1))
        require_among("x2_quant_mode", self.weight_mode, range(DYNAMIC_PER_TOKEN))
        require_among("common_quant_mode", self.comm_quant_mode, (0,))


_QUANTIZED = "x weight bias x_scale scale comm_scale x_offset offset"
_MODES = "x_mode weight_mode comm_quant_mode comm_dtype"
_LAST = "transposes_x transposes_weight out"


class ExchangeFirst(Exchange):
    taken_axes = [-2, -1]
    prototypes = {
        "aclnnAlltoAllMatmul": f"x weight bias axes group {_LAST} arrived_out",
        "aclnnAlltoAllMatmulV2": f"x weight bias axes group comm_mode {_LAST} arrived_out",
    }

    x_dtype: int = 0
    arrived_out: Out | None


class QuantExchangeFirst(ExchangeFirst):
    _REST = f"axes {_MODES} x_dtype group_size {_LAST} arrived_out"
    prototypes = {
        "aclnnAlltoAllQuantMatmul": f"{_QUANTIZED} group {_REST}",
        "aclnnAlltoAllQuantMatmulV2": f"{_QUANTIZED} group comm_mode {_REST}",
    }

    scale: Tensor

    def check(self) -> None:
        super().check()
        if self.x_mode == DYNAMIC_PER_TOKEN:
            self.refuse_reserved("x_scale")


class ExchangeLast(Exchange):
    taken_axes = [-1, -2]
    prototypes = {
        "aclnnMatmulAlltoAll": f"x weight bias axes group {_LAST}",
        "aclnnMatmulAlltoAllV2": f"x weight bias axes group comm_mode {_LAST}",
    }


class QuantExchangeLast(ExchangeLast):
    _REST = f"{_MODES} group_size {_LAST}"
    prototypes = {
        "aclnnQuantMatmulAlltoAll": f"{_QUANTIZED} axes group {_REST}",
        "aclnnQuantMatmulAlltoAllV2": f"{_QUANTIZED} axes group comm_mode {_REST}",
    }

    x_scale: Tensor
    scale: Tensor
