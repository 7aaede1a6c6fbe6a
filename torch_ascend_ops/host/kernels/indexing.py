"""Selecting, gathering and scattering."""

from torch import Tensor

from .._dtype_sets import BOOL, REALS
from .._kernel import kernel, store_resized
from .._types import Out


@kernel(dtypes=REALS | BOOL, reads_values=True)
def aclnnMaskedSelect(self: Tensor, mask: Tensor, out: Out) -> None:
    store_resized(out, self.masked_select(mask.bool()))
