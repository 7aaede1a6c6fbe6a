"""Grouped products fused with the all-to-all that takes tokens to their experts' ranks, or back.

A list of counts has an entry for each rank, and within that for each of a rank's experts. A
*shared* expert's product, which needs no communication, runs alongside.
"""

from torch import Tensor

from .. import Call, Maybe, Out, require, require_among, without

# None, per tensor and MX. They repeat what the scales' shapes and dtypes say.
_QUANT_MODES = (0, 1, 6)
_TENSORS = """x weight x_scale scale send_counts_tensor recv_counts_tensor
    shared_x shared_weight shared_x_scale shared_scale"""
_MODES = "x_mode weight_mode shared_x_mode shared_weight_mode"
_ROUTE = "group comm_mode world_size send_counts receive_counts transposes_weight transposes_shared"
_RETURN = "comm_quant_mode comm_dtype group_size"
_QUANTIZED = f"x_scale scale shared_x_scale shared_scale comm_quant_scale {_MODES} {_RETURN}"
_OUT = f"{_TENSORS} {_MODES} {_ROUTE} group_size wants_arrived out shared_out arrived_out"
_BACK = f"{_TENSORS} comm_quant_scale {_MODES} {_RETURN} {_ROUTE} out shared_out"


class GroupedExchange(Call):
    x: Tensor
    weight: Tensor
    x_scale: Maybe = None
    scale: Maybe = None
    send_counts_tensor: Maybe
    recv_counts_tensor: Maybe
    shared_x: Maybe
    shared_weight: Maybe
    shared_x_scale: Maybe = None
    shared_scale: Maybe = None
    comm_quant_scale: Maybe = None
    x_mode: int = 0
    weight_mode: int = 0
    shared_x_mode: int = 0
    shared_weight_mode: int = 0
    comm_quant_mode: int = 0
    comm_dtype: int = 0
    group_size: int = 0
    group: str
    comm_mode: str = ""
    world_size: int
    send_counts: list[int]
    receive_counts: list[int]
    transposes_weight: bool
    transposes_shared: bool
    out: Out
    shared_out: Out | None

    def check(self) -> None:
        ranks, experts, sent = self.world_size, len(self.weight), sum(self.send_counts)
        self.refuse_reserved("send_counts_tensor recv_counts_tensor comm_quant_scale")
        require_among("comm_quant_mode", self.comm_quant_mode, (0,))
        for mode in _MODES.split():
            require_among("a quant mode", getattr(self, mode), _QUANT_MODES)
        absent = {each is None for each in (self.shared_x, self.shared_weight, self.shared_out)}
        require(len(absent) == 1, "mm_x and mm_weight come as a pair")
        for counts in (self.send_counts, self.receive_counts):
            require(
                len(counts) == ranks * experts and min(counts) >= 0,
                f"{ranks} ranks of {experts} experts need as many counts, none of them negative",
            )
        require(sent == len(self.x), f"the counts add up to {sent}, but x has {len(self.x)} rows")


class ExchangeThenProduct(GroupedExchange):
    prototypes = {
        "aclnnAlltoAllvQuantGroupedMatMulV2": _OUT,
        "aclnnAlltoAllvQuantGroupedMatMul": without(_OUT, "comm_mode"),
        "aclnnAlltoAllvGroupedMatMulV2": without(_OUT, _QUANTIZED),
        "aclnnAlltoAllvGroupedMatMul": without(_OUT, f"{_QUANTIZED} comm_mode"),
    }

    wants_arrived: bool
    arrived_out: Out | None


class ProductThenExchange(GroupedExchange):
    prototypes = {
        "aclnnQuantGroupedMatMulAlltoAllvV2": _BACK,
        "aclnnQuantGroupedMatMulAlltoAllv": without(_BACK, "comm_mode"),
        "aclnnGroupedMatMulAlltoAllvV2": without(_BACK, _QUANTIZED),
        "aclnnGroupedMatMulAlltoAllv": without(_BACK, f"{_QUANTIZED} comm_mode"),
    }
