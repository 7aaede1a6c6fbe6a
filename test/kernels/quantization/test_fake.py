"""Fake quantisation, against the CPU."""

import torch


def test_fake_quantize():
    x, scales = 3 * torch.randn(4, 3, 5), torch.tensor([0.25, 0.5, 0.125])
    zero_points = torch.tensor([0, 2, -1], dtype=torch.int32)

    def run(device):
        leaf = x.to(device, copy=True).requires_grad_()
        scale, zero = scales.to(device), zero_points.to(device)
        results = [
            torch.fake_quantize_per_channel_affine(leaf, scale, zero, 1, -8, 7),
            torch.fake_quantize_per_tensor_affine(leaf, scale[1], zero[1], -8, 7),
        ]
        (results[0] + 2 * results[1]).sum().backward()
        return [each.cpu() for each in (*results, leaf.grad)]

    torch.testing.assert_close(run("npu"), run("cpu"))
