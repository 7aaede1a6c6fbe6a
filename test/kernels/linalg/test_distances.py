"""Distances, where OpInfo's samples do not reach."""

import torch


def test_the_longest_step_gets_cdists_gradient_although_the_distance_is_rounded():
    x = torch.tensor([[1.0, 0.5]]).half().npu().requires_grad_()
    other = torch.tensor([[-(2.0**-12), 0]]).half().npu()
    torch.cdist(x, other, torch.inf).sum().backward()
    assert x.grad.tolist() == [[1, 0]]
