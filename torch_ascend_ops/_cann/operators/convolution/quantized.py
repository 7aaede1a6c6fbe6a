"""Convolution of quantised numbers."""

from torch import Tensor

from ...dtypes import check_dst_type
from .. import Call, Maybe, require


class QuantConvolution(Call):
    prototypes = {"aclnnQuantConvolution": "_ _ _ _ offset _ _ _ transposed"}

    offset: Maybe
    transposed: bool

    def check(self) -> None:
        self.refuse_reserved("offset")
        require(not self.transposed, "CANN has no transposed quantised convolution")


class QuantConv2D(Call):
    prototypes = {"QuantConv2D": "_ _ _ bias_or_out out"}

    bias_or_out: Tensor
    out: Maybe = None
    dtype: int

    def check(self) -> None:
        check_dst_type(self.dtype, self.bias_or_out if self.out is None else self.out)
