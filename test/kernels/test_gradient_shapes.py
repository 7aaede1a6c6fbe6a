"""torch's gradients trust their shapes, and read beyond a tensor, so phase 1 must refuse wrong ones."""

import pytest
import torch

from support.calls import full, through_c

IMAGE, ROWS = (2, 3, 4, 4), (2, 3)
WINDOW = {"size": [2] * 3, "stride": [2] * 3, "padding": [0] * 3}


def longs(*shape):
    return full(*shape, dtype=torch.int64, value=0)


def shaped(**shapes):
    return {name: full(*shape) for name, shape in shapes.items()}


# For each operator, a right call, and the tensors of which each is also tried one row short.
CALLS = {
    "aclnnAvgPool3dBackward": (
        shaped(grad=(2, 3, 1, 1, 1), x=(2, 3, 2, 2, 2), out=(2, 3, 2, 2, 2)) | WINDOW,
        "grad",
    ),
    "aclnnAdaptiveMaxPool2dBackward": (
        shaped(grad=(2, 3, 2, 2), x=IMAGE, out=IMAGE) | {"indices": longs(2, 3, 2, 2)},
        "grad indices",
    ),
    "aclnnReflectionPad2dBackward": (
        shaped(grad=(2, 3, 6, 6), self=IMAGE, out=IMAGE) | {"padding": [1] * 4},
        "grad",
    ),
    "aclnnNLLLossBackward": (
        shaped(grad=[2], x=ROWS, weight=[3], total_weight=[], out=ROWS) | {"target": longs(2)},
        "grad target out",
    ),
    "aclnnCtcLossBackward": (
        shaped(grad=[2], log_probs=(4, 2, 3), losses=[2], log_alpha=(2, 4, 8), out=(4, 2, 3))
        | {"targets": longs(2, 1) + 1, "input_lengths": [4, 4], "target_lengths": [1, 1]},
        "grad losses log_alpha targets",
    ),
    "aclnnBatchNormBackward": (
        shaped(grad=IMAGE, input=IMAGE, weight=[3], saved_mean=[3], saved_spread=[3], out0=IMAGE)
        | {"training": True, "mask": [True, False, False]},
        "grad weight saved_mean saved_spread",
    ),
    "aclnnLayerNormBackward": (
        shaped(grad=ROWS, input=ROWS, mean=(2, 1), rstd=(2, 1), out0=ROWS)
        | {"shape": [3], "mask": [True, False, False]},
        "grad mean rstd",
    ),
}


@pytest.mark.parametrize("operator", CALLS)
def test_a_short_tensor_is_refused(operator):
    right, names = CALLS[operator]
    through_c(operator, **right)
    for name in names.split():
        with pytest.raises(RuntimeError, match="161002"):
            through_c(operator, **right | {name: right[name][1:]})
