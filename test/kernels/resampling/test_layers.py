"""Resizing and warping give what they give on the CPU, forward and backward."""

import pytest
import torch.nn.functional as F

from support.layers import IMAGE, LINE, VOLUME, WAYS
from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="910b|float16|transposes")


def resize(mode, **options):
    return lambda: lambda x: F.interpolate(x, scale_factor=1.7, mode=mode, **options)


LAYERS = {
    "nearest": (resize("nearest"), IMAGE),
    "nearest-exact": (resize("nearest-exact"), VOLUME),
    "linear": (resize("linear"), LINE),
    "bilinear": (resize("bilinear", align_corners=True), IMAGE),
    "bicubic, antialiased": (resize("bicubic", antialias=True), IMAGE),
    "trilinear": (resize("trilinear"), VOLUME),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, way):
    make, shape = LAYERS[name]
    WAYS[way](make(), shape)


def test_spatial_transformer():
    def warp(image, theta):
        grid = F.affine_grid(theta, IMAGE, align_corners=False)
        return F.grid_sample(image, grid, padding_mode="border", align_corners=False)

    assert_like_cpu(warp, leaf(*IMAGE), leaf(2, 2, 3))
