"""Deformable convolution: samples the image at shifted taps, and convolves the samples.

The samples lie as one image [batch, channel, rows * taps down, columns * taps across]. The offset's
channels are all the shifts in x, then those in y, then the weights, each as [group, tap].
"""

import torch
from torch import Tensor
from torch.nn.functional import conv2d, grid_sample

from ...._cann.checks import require_shape
from .. import kernel, require, wide

aten = torch.ops.aten

_BILINEAR = _ZERO_PADDING = 0


class _Sampling:
    def __init__(
        self,
        x: Tensor,
        offset: Tensor,
        taps: list[int],
        stride: list[int],
        padding: list[int],
        dilation: list[int],
        groups: int,
        modulated: bool,
    ) -> None:
        require(modulated, "modulated must be true")
        require(len(stride) == len(padding) == len(dilation) == 4, "an attribute needs 4 values")
        require(stride[:2] == dilation[:2] == [1, 1], "stride and dilation must begin with 1, 1")
        batch, _, *sides = x.shape
        counts, places = [], []
        for axis, side in enumerate(sides):
            before, after = padding[2 * axis : 2 * axis + 2]
            step, spread = stride[2 + axis], dilation[2 + axis]
            counts.append((side + before + after - (taps[axis] - 1) * spread - 1) // step + 1)
            starts = torch.arange(counts[-1], device=x.device) * step - before
            reach = torch.arange(taps[axis], device=x.device) * spread
            places.append((starts[:, None] + reach).flatten())
        require_shape("offset", offset, batch, 3 * groups * taps[0] * taps[1], *counts)
        self._by_tap = wide(offset).unflatten(1, (3, groups, *taps)).permute(1, 0, 2, 5, 3, 6, 4)
        across, down, weights = self._by_tap.reshape(3, batch * groups, *map(len, places))
        # grid_sample wants places from -1 to 1.
        self._per_pixel = 2 / sides[1], 2 / sides[0]
        pixels = zip((across + places[1], down + places[0][:, None]), self._per_pixel, strict=True)
        self._grid = torch.stack([(place + 0.5) * scale - 1 for place, scale in pixels], -1)
        self._images = wide(x).unflatten(1, (groups, -1)).flatten(0, 1)
        self._weights, self._batch = weights[:, None], batch
        self._samples = grid_sample(self._images, self._grid, align_corners=False)

    def _merged(self, by_group: Tensor) -> Tensor:
        return by_group.reshape(self._batch, -1, *by_group.shape[2:])

    def forward(self) -> Tensor:
        return self._merged(self._samples * self._weights)

    def backward(self, grad: Tensor) -> tuple[Tensor, Tensor]:
        grad = grad.reshape(self._samples.shape)
        d_images, d_grid = aten.grid_sampler_2d_backward(
            grad * self._weights,
            self._images,
            self._grid,
            _BILINEAR,
            _ZERO_PADDING,
            False,
            [True] * 2,
        )
        d_shifts = [d_grid[..., axis] * scale for axis, scale in enumerate(self._per_pixel)]
        d_offset = torch.stack([*d_shifts, (grad * self._samples).sum(1)]).view(self._by_tap.shape)
        return self._merged(d_images), d_offset.permute(1, 0, 2, 4, 6, 3, 5).flatten(1, 4)


@kernel()
def aclnnDeformableConv2d(
    x: Tensor,
    weight: Tensor,
    offset: Tensor,
    bias: Tensor | None,
    taps: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    groups: int,
    offset_groups: int,
    modulated: bool,
) -> tuple[Tensor, Tensor | None]:
    require_shape("weight", weight, *weight.shape[:2], *taps)
    sampling = _Sampling(x, offset, taps, stride, padding, dilation, offset_groups, modulated)
    samples = sampling.forward()
    return conv2d(samples, wide(weight), wide(bias), taps, groups=groups), samples


@kernel()
def aclnnDeformableConv2dBackward(
    x: Tensor,
    grad: Tensor,
    samples: Tensor,
    weight: Tensor,
    offset: Tensor,
    taps: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    groups: int,
    offset_groups: int,
    modulated: bool,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    sampling = _Sampling(x, offset, taps, stride, padding, dilation, offset_groups, modulated)
    geometry = taps, [0, 0], [1, 1], False, [0, 0], groups
    d_samples, d_weight, d_bias = aten.convolution_backward(
        wide(grad), wide(samples), wide(weight), [len(weight)], *geometry, [True] * 3
    )
    dx, d_offset = sampling.backward(d_samples)
    return dx, d_weight, d_offset, d_bias
