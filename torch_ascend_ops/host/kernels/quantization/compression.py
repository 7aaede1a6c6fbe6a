"""HANS, a lossless compression of floats: it packs each one's top byte, and keeps the rest as is.

The packed bytes fill `fixed` and then `var`. Their code is DEFLATE's, and not a card's, so only the
host runtime can unpack them.
"""

import zlib

import torch
from torch import Tensor

from .. import Out, kernel, require


def _bytes(tensor: Tensor) -> Tensor:
    return tensor.contiguous().view(-1).view(torch.uint8)


def _fill(out: Tensor, data: Tensor) -> None:
    out.copy_(data.contiguous().view(-1).view(out.dtype).view(out.shape))


@kernel(trial=False)
def aclnnHansEncode(
    x: Tensor, counts: Out, recounts: bool, all_fixed: bool, rest: Out, fixed: Out, var: Out
) -> None:
    by_element = _bytes(x).view(-1, x.element_size())
    top = by_element[:, -1].contiguous()
    if recounts:
        counts.copy_(top.bincount(minlength=256).view(counts.shape))
    _fill(rest, by_element[:, :-1])
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    packed = bytearray(packer.compress(top.numpy().data) + packer.flush())
    data = torch.frombuffer(packed.ljust(fixed.nbytes + var.nbytes, b"\0"), dtype=torch.uint8)
    _fill(fixed, data[: fixed.nbytes])
    if not all_fixed:
        _fill(var, data[fixed.nbytes :])


@kernel(trial=False)
def aclnnHansDecode(
    rest: Tensor, fixed: Tensor, var: Tensor, counts: Tensor, all_fixed: bool, out: Out
) -> None:
    packed = _bytes(fixed) if all_fixed else torch.cat([_bytes(fixed), _bytes(var)])
    top = bytearray(zlib.decompressobj().decompress(packed.numpy().data, out.numel() + 1))
    require(len(top) == out.numel(), f"the packed bytes are not those of {out.numel()} elements")
    column = torch.frombuffer(top, dtype=torch.uint8)[:, None]
    _fill(out, torch.cat([_bytes(rest).view(len(top), -1), column], 1))
