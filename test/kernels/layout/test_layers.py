"""Padding layers give what they give on the CPU, forward and backward."""

import pytest
from torch import nn

from support.layers import IMAGE, VOLUME, WAYS

pytestmark = pytest.mark.matrix("ascend950", without="910b|float16|transposes")


LAYERS = {
    "reflection_pad2d": (lambda: nn.ReflectionPad2d((1, 2, 0, 3)), IMAGE),
    "replication_pad3d": (lambda: nn.ReplicationPad3d(2), VOLUME),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, way):
    make, shape = LAYERS[name]
    WAYS[way](make(), shape)
