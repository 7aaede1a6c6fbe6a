"""Softmaxes give what they give on the CPU, forward and backward."""

import pytest
from torch import nn

from support.layers import IMAGE, WAYS

pytestmark = pytest.mark.matrix("ascend950", without="910b|float16|transposes")


LAYERS = {
    "softmax": (lambda: nn.Softmax(1), IMAGE),
    "log_softmax": (lambda: nn.LogSoftmax(-1), IMAGE),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, way):
    make, shape = LAYERS[name]
    WAYS[way](make(), shape)
