"""aclop kernels that rearrange a tensor, among them the copies that make a view contiguous.

Below Ascend950 torch_npu launches those under `jit_compile=True`, and for copies between devices.
Their tensors are always contiguous; shapes, strides and offsets come as further tensors.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from .. import aclop, aclop_table, aten, put

aclop_table(
    {
        "Diag": torch.diag,
        "DiagPart": lambda x, diagonal: x.diagonal(diagonal),
        "RepeatInterleave": lambda x, repeats, axis: x.repeat_interleave(repeats.view(-1), axis),
        "ReverseV2": lambda x, dims: x.flip(dims.tolist()),
        "Roll": torch.roll,
        "ShuffleChannel": lambda x, group: x.unflatten(1, (group, -1)).transpose(1, 2),
        "Tile": lambda x, repeats: x.tile(repeats.tolist()),
        "Tril": torch.tril,
        "Triu": torch.triu,
    }
)


# These write for themselves, so that 16-bit floats keep their bits and are copied only once.
aclop("BroadcastTo", writes=True)(lambda x, shape, out: put(out, x.expand(shape.tolist())))
aclop("Identity", writes=True)(lambda x, out: put(out, x))
aclop("Transpose", writes=True)(lambda x, order, out: put(out, x.permute(order.tolist())))


@aclop("Slice", writes=True)
def slice_box(x: Tensor, starts: Tensor, sizes: Tensor, out: Tensor) -> None:
    for dim, (start, size) in enumerate(zip(starts.tolist(), sizes.tolist(), strict=True)):
        x = x.narrow(dim, start, x.size(dim) - start if size == -1 else size)
    put(out, x)


def _view(x: Tensor, shape: Tensor, strides: Tensor, offset: Tensor) -> Tensor:
    return x.as_strided(shape.tolist(), strides.tolist(), int(offset))


@aclop("AsStrided", writes=True)
def as_strided(*tensors: Tensor) -> None:
    put(tensors[4], _view(*tensors[:4]))


@aclop("ViewCopy", writes=True)
def view_copy(*tensors: Tensor) -> None:
    """The target comes first, and is also the output."""
    _view(*tensors[:4]).copy_(_view(*tensors[4:8]))


@aclop("ConcatD", writes=True)
def concatenate(*tensors: Tensor, N: int, concat_dim: int) -> None:
    put(tensors[N], torch.cat(tensors[:N], concat_dim))


@aclop("Pack", writes=True)
def stack(*tensors: Tensor, N: int, axis: int) -> None:
    put(tensors[N], torch.stack(tensors[:N], axis))


@aclop("ConfusionTransposeD", writes=True)
def _confusion_transpose(
    x: Tensor, out: Tensor, perm: list[int], shape: list[int], transpose_first: bool
) -> None:
    put(out, x.permute(perm) if transpose_first else x.view(shape).permute(perm))


@aclop("Im2col", padding_mode="CALCULATED")
def _unfold(
    x: Tensor, ksizes: list[int], strides: list[int], dilations: list[int], pads: list[int]
) -> Tensor:
    return F.unfold(F.pad(x, pads[2:] + pads[:2]), (*ksizes,), (*dilations,), 0, (*strides,))


@aclop("Col2im")
def _fold(x: Tensor, size: Tensor, **window: list[int]) -> Tensor:
    return aten.col2im(x.flatten(1, 2), size.tolist(), **window)
