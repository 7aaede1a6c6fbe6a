"""Products of 16-bit activations and quantised weights."""

import torch
from torch import Tensor

from ...checks import Broken, Faults, require
from .. import ON_910B, UNPUBLISHED, Call, Chip, Int32, Maybe, Out, among, limit

_PAGE = "hicann/ops-nn: matmul/weight_quant_batch_matmul_v2/docs/aclnnWeightQuantBatchMatmulV2.md"
_LONGEST_AXIS = 65535


class WeightOnly(Call):
    _INPUTS = "x weight scale offset out_scale out_offset bias group_size"
    prototypes = {
        "aclnnWeightQuantBatchMatmulV2": f"{_INPUTS} out",
        "aclnnWeightQuantBatchMatmulNz": f"{_INPUTS} out",
        "aclnnWeightQuantBatchMatmulV3": f"{_INPUTS} may_be_imprecise out",
    }

    x: Tensor
    weight: Tensor
    scale: Tensor
    offset: Maybe
    out_scale: Maybe
    out_offset: Maybe
    bias: Maybe
    group_size: Int32
    may_be_imprecise: Int32 = 0
    out: Out

    def check(self) -> None:
        require(self.x.is_floating_point(), "the weight is dequantised to the dtype of x, a float")
        require(
            self.out_scale is not None or self.out_offset is None, "quantOffset needs quantScale"
        )
        for each in (self.scale, self.offset):
            if not (self.group_size or each is None or each.numel() in (1, self.out.shape[-1])):
                raise ValueError(f"the shape {list(each.shape)} needs an antiquantGroupSize")

    @limit(source=_PAGE)
    def parameters_suit_the_activations(self) -> Faults:
        dtype, scale, offset, bias = self.x.dtype, self.scale, self.offset, self.bias
        for name, each in (("antiquantScale", scale), ("antiquantOffset", offset)):
            if each is not None and each.dtype in {torch.float16, torch.bfloat16} - {dtype}:
                yield Broken(
                    f"{name} is {each.dtype}, but x is {dtype}", "Convert them to one dtype"
                )
        if offset is not None and offset.shape != scale.shape:
            yield Broken(f"antiquantOffset has shape {list(offset.shape)}, not {list(scale.shape)}")
        usual = torch.float32 if dtype == torch.bfloat16 else dtype
        taken = (usual, dtype) if self.chip is Chip.ASCEND950 else (usual,)
        if bias is not None and bias.dtype not in taken:
            fault = f"the bias cannot be {bias.dtype} when x is {dtype}"
            yield Broken(fault, f"Convert it with .to({usual})")

    @limit(ON_910B, source=_PAGE)
    def weight_fits(self) -> Faults:
        depth, width = self.x.shape[-1], self.out.shape[-1]
        if not 0 < min(depth, width) <= max(depth, width) <= _LONGEST_AXIS:
            fault = f"k is {depth} and n is {width}; each must be from 1 to {_LONGEST_AXIS}"
            yield Broken(fault, "Split the weight")


class Preprocess(Call, of="aclnnWeightQuantPreprocess"):
    weight: Tensor
    scale: Tensor
    offset: Maybe
    bias: Maybe
    x_dtype: torch.dtype
    x_scale_dtype: torch.dtype
    group_size: int
    weight_out: Out
    scale_out: Out
    offset_out: Out | None
    bias_out: Out | None

    def check(self) -> None:
        self.refuse_reserved("offset offset_out")
        require(self.bias is None or self.bias_out is not None, "bias needs outBias")

    @limit(source=UNPUBLISHED)
    def group_size_is_offered(self) -> Faults:
        return among("kGroupSize", self.group_size, [32])
