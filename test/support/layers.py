"""The ways in which a layer is compared with the CPU, forward and backward."""

from functools import partial

import torch
from torch import nn

from support.parity import assert_like_cpu, leaf

LINE, IMAGE, VOLUME = (2, 4, 9), (2, 4, 9, 8), (2, 4, 5, 6, 7)


class _Transposed(nn.Module):
    """Both the layer's input and its output's gradient are then strided."""

    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, x):
        return self.layer(x.movedim(-1, 1)).movedim(1, -1)


def _plainly(layer, shape, dtype=torch.float32, tolerance=1e-5):
    assert_like_cpu(layer, leaf(*shape), dtype=dtype, tolerance=tolerance)


WAYS = {
    "plain": _plainly,
    "transposes": lambda layer, shape: _plainly(
        _Transposed(layer), (shape[0], *shape[2:], shape[1])
    ),
    "float16": partial(_plainly, dtype=torch.float16, tolerance=4e-3),
    "bfloat16": partial(_plainly, dtype=torch.bfloat16, tolerance=3e-2),
}
