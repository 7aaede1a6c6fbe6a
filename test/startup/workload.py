"""A little of everything that a program does with the device, checked against the CPU."""

import copy

import torch
from torch import nn


def assert_same(actual, expected):
    torch.testing.assert_close(actual.cpu(), expected, atol=1e-4, rtol=1e-4)


def train():
    layers = nn.Conv2d(1, 2, 3), nn.MaxPool2d(2), nn.Linear(2, 4), nn.LayerNorm(4), nn.GELU("tanh")
    model = nn.Sequential(*layers)
    twin, x = copy.deepcopy(model).npu(), torch.randn(2, 1, 6, 6)
    for each, batch in ((model, x), (twin, x.npu())):
        each(batch).masked_fill(batch[..., :2, :4] > 0, 1).sum().backward()
    assert_same(twin[0].weight.grad, model[0].weight.grad)


def overlap_streams():
    stream, x = torch.npu.Stream(), torch.randn(3, 4)
    pinned = x.pin_memory()
    assert pinned.is_pinned()
    assert not x.is_pinned()
    with torch.npu.stream(stream):
        y = pinned.to("npu", non_blocking=True).t().exp()
    torch.npu.current_stream().wait_event(stream.record_event())
    y.record_stream(torch.npu.current_stream())
    back = (y * 2 + 1).to("cpu", non_blocking=True)
    torch.npu.synchronize()
    assert_same(back, x.t().exp() * 2 + 1)
    assert_same(y.to("npu:1"), x.t().exp())
    return pinned, y


def run():
    """Returns tensors, for the caller to keep until the process exits."""
    torch.manual_seed(0)
    train()
    assert 0.4 < torch.rand(1000, device="npu").mean().item() < 0.6
    torch.npu.empty_cache()
    return overlap_streams()
