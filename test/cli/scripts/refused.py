"""Calls that run here, but that an Ascend910B refuses. A comment marks each."""

import torch
import torch.nn.functional as F

x = torch.ones([2] * 7, device="npu")
for _ in range(3):
    product = x @ x  # refused
assert product.cpu().equal(torch.full([2] * 7, 2.0))

image = torch.ones(1, 1, 2, 2, dtype=torch.uint8, device="npu")
F.interpolate(image, scale_factor=2, mode="bilinear")  # refused
