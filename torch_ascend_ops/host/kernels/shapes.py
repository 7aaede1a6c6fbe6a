"""Joining, splitting, repeating and rearranging."""

import torch
from torch import Tensor

from .._dtype_sets import ALL, BOOL, FLOATS, INDICES, INTEGERS, REALS, WIDE_UNSIGNED
from .._kernel import kernel, store
from .._types import Out, OutList, Scalar
from ._chips import MoreOn950
from ._unsigned import bits

_TRIANGLES = MoreOn950(REALS | BOOL | WIDE_UNSIGNED, {torch.complex64})
_REPEATS = {"self": MoreOn950(FLOATS | INTEGERS | BOOL, WIDE_UNSIGNED), "repeats": INDICES}


@kernel(dtypes=MoreOn950(ALL - {torch.complex128}, WIDE_UNSIGNED))
def aclnnCat(tensors: list[Tensor], dim: int, out: Out) -> None:
    torch.cat(tensors, dim, out=out)


@kernel(dtypes=ALL | WIDE_UNSIGNED)
def aclnnStack(tensors: list[Tensor], dim: int, out: Out) -> None:
    torch.stack(tensors, dim, out=out)


@kernel(dtypes=ALL)
def aclnnFlip(self: Tensor, dims: list[int]) -> Tensor:
    return self.flip(dims)


@kernel(dtypes=MoreOn950(FLOATS | INTEGERS | BOOL | {torch.uint32}, {torch.complex64}))
def aclnnRoll(self: Tensor, shifts: list[int], dims: list[int]) -> Tensor:
    return self.roll(shifts, dims)


@kernel(dtypes=ALL | WIDE_UNSIGNED)
def aclnnRepeat(self: Tensor, repeats: list[int]) -> Tensor:
    return self.repeat(repeats)


@kernel(dtypes=ALL | WIDE_UNSIGNED)
def aclnnConstantPadNd(self: Tensor, pad: list[int], value: Scalar) -> Tensor:
    return torch.constant_pad_nd(self, pad, value)


@kernel(dtypes=FLOATS)
def aclnnChunkCat(tensors: list[Tensor], dim: int, chunks: int) -> Tensor:
    return torch._chunk_cat(tensors, dim, chunks)


@kernel(dtypes=MoreOn950(ALL, WIDE_UNSIGNED))
def aclnnSplitWithSize(self: Tensor, sizes: list[int], dim: int, out: OutList) -> None:
    for pair in zip(out, self.split_with_sizes(sizes, dim), strict=True):
        store(*pair)


@kernel(dtypes=_REPEATS)
def aclnnRepeatInterleave(self: Tensor, repeats: Tensor, size: int) -> Tensor:
    return bits(self).repeat_interleave(repeats, output_size=size).view(self.dtype)


@kernel(dtypes=_REPEATS)
def aclnnRepeatInterleaveWithDim(self: Tensor, repeats: Tensor, dim: int, size: int) -> Tensor:
    return bits(self).repeat_interleave(repeats, dim, output_size=size).view(self.dtype)


@kernel(dtypes=_REPEATS)
def aclnnRepeatInterleaveInt(self: Tensor, repeats: int, size: int) -> Tensor:
    return bits(self).repeat_interleave(repeats).view(self.dtype)


@kernel(dtypes=_REPEATS)
def aclnnRepeatInterleaveIntWithDim(self: Tensor, repeats: int, dim: int, size: int) -> Tensor:
    return bits(self).repeat_interleave(repeats, dim).view(self.dtype)


@kernel(dtypes=INDICES)
def aclnnRepeatInterleaveTensor(repeats: Tensor, size: int) -> Tensor:
    return torch.repeat_interleave(repeats, output_size=size)


@kernel(dtypes={"grad": FLOATS, "repeats": INDICES})
def aclnnRepeatInterleaveGrad(grad: Tensor, repeats: Tensor, dim: int, out: Out) -> None:
    sources = torch.repeat_interleave(repeats.expand(out.shape[dim]), output_size=grad.shape[dim])
    out.zero_().index_add_(dim, sources, grad)


@kernel(dtypes=_TRIANGLES)
def aclnnTril(self: Tensor, diagonal: int) -> Tensor:
    return bits(self).tril(diagonal).view(self.dtype)


@kernel(dtypes=_TRIANGLES)
def aclnnTriu(self: Tensor, diagonal: int) -> Tensor:
    return bits(self).triu(diagonal).view(self.dtype)


@kernel(dtypes=_TRIANGLES)
def aclnnInplaceTril(self: Out, diagonal: int) -> None:
    bits(self).tril_(diagonal)


@kernel(dtypes=_TRIANGLES)
def aclnnInplaceTriu(self: Out, diagonal: int) -> None:
    bits(self).triu_(diagonal)


@kernel(dtypes=ALL)
def aclnnChannelShuffle(self: Tensor, groups: int) -> Tensor:
    return torch.channel_shuffle(self, groups)


@kernel(dtypes=MoreOn950(FLOATS, (ALL - {torch.complex128}) | WIDE_UNSIGNED))
def aclnnIm2col(
    self: Tensor, window: list[int], dilation: list[int], padding: list[int], stride: list[int]
) -> Tensor:
    if self.is_floating_point() or self.is_complex():
        return torch.ops.aten.im2col(self, window, dilation, padding, stride)
    # torch unfolds no integers, so their positions are unfolded. Position 0 is the padding's.
    positions = torch.arange(1, self.numel() + 1, dtype=torch.float64, device=self.device)
    chosen = aclnnIm2col(positions.view(self.shape), window, dilation, padding, stride).long()
    return torch.constant_pad_nd(bits(self).flatten(), [1, 0])[chosen].view(self.dtype)


@kernel()
def aclnnIm2colBackward(
    grad: Tensor,
    size: list[int],
    window: list[int],
    dilation: list[int],
    padding: list[int],
    stride: list[int],
) -> Tensor:
    return torch.ops.aten.col2im(grad, size, window, dilation, padding, stride)


@kernel(dtypes=FLOATS)
def aclnnUnfoldGrad(grad: Tensor, shape: list[int], dim: int, size: int, step: int) -> Tensor:
    return torch.ops.aten.unfold_backward(grad, shape, dim, size, step)
