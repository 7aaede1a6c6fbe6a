"""One use of each part, with torch alone. `make version-check` runs this on other releases."""

import numpy as np
import pytest
import torch
from torch import nn

import torch_ascend_ops
from support.compiling import _frees_plans, assert_close, compiled  # noqa: F401
from support.npu import on_npu
from support.parity import assert_like_cpu, leaf


def test_a_convolutional_network():
    if torch.__version__ < "2.10":
        # As docs/install.md advises.
        torch.npu.config.allow_internal_format = False
    features = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()
    assert_like_cpu(nn.Sequential(*features, nn.Linear(36, 3)), leaf(4, 3, 8, 8))


def test_a_transformer_layer():
    assert_like_cpu(nn.TransformerEncoderLayer(16, 2, 32, dropout=0), leaf(5, 2, 16))


@pytest.mark.parametrize("optimiser", [torch.optim.SGD, torch.optim.AdamW])
def test_training(optimiser):
    x, labels, start = torch.randn(8, 4), torch.arange(8) % 3, torch.randn(4, 3)

    def trained(device):
        weight = start.to(device, copy=True).requires_grad_()
        steps = optimiser([weight], lr=0.1)
        for _ in range(3):
            steps.zero_grad()
            nn.functional.cross_entropy(x.to(device) @ weight, labels.to(device)).backward()
            steps.step()
        return weight

    assert_close(trained("npu"), trained("cpu"))


def test_compiled_forward_and_backward():
    def loss(x, boxes):
        return x.masked_fill(x > 0.5, 2).sin().sum() + torch_ascend_ops.ciou(*boxes).sum()

    corners = torch.rand(2, 5, 2)
    inputs = leaf(8), torch.cat([corners, corners + 1 + torch.rand(2, 5, 2)], -1).requires_grad_()

    def results(function, inputs):
        value = function(*inputs)
        return value, torch.autograd.grad(value, inputs)

    assert_close(results(compiled(loss), on_npu(inputs)), results(loss, inputs))


def test_qwen2vl_preprocess():
    white = np.full((280, 280, 3), 255, np.uint8)
    options = {"image_mean": [0.5] * 3, "image_std": [0.25] * 3, "device": "npu"}
    values, grid = torch_ascend_ops.qwen2vl_preprocess(white, max_pixels=140 * 140, **options)
    assert grid.tolist() == [[1, 10, 10]]
    assert_close(values, torch.full((100, 1176), 2.0))
