"""Reads torch_npu's list of indices, for aclnnIndex and aclnnIndexPutImpl."""

from torch import Tensor


def subscripts(self: Tensor, indices: list[Tensor]) -> list[Tensor | None]:
    """A tensor list has no NULL, so torch_npu writes `:` as an empty tensor of `self`'s dtype."""
    is_colon = [index.shape == (0,) and index.dtype == self.dtype for index in indices]
    # At least one is a real index, so then the selection is empty, whichever it is.
    if all(is_colon):
        return list(indices)
    return [None if colon else index for index, colon in zip(indices, is_colon, strict=True)]
