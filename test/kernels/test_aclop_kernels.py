"""torch_npu's aclop path, which `jit_compile=True` selects, against the CPU."""

import pytest
import torch

import torch_ascend_ops
from support.aclop import jit_compile  # noqa: F401

pytestmark = pytest.mark.matrix("address")


def written_through(view, write):
    def case(x, y):
        write(view(x), view(y))
        return x

    return case


def gradient(x, y):
    x.requires_grad_()
    (x.tanh().relu().sigmoid() @ y.t()).softmax(1).square().mean().backward()
    return x.grad


# By an aclop operator that the case must reach. Both tensors are [6, 8].
CASES = {
    "MaskedFill": lambda x, y: x.masked_fill_(y[0] > 0, 1.25),
    "MaskedFill tensor": lambda x, y: x.t().masked_fill_(y.t() > 0, y[1, 1]),
    "Fill": lambda x, y: x.fill_(2.5),
    "Fill 0-dim": written_through(lambda t: t[1, 2], lambda x, y: x.fill_(4)),
    "ZerosLike": written_through(lambda t: t[1:, ::2], lambda x, y: x.zero_()),
    "Cast": lambda x, y: (x * 9).half().int().bool().bfloat16(),
    "Transpose": lambda x, y: x.view(2, 3, 8).permute(2, 0, 1).contiguous(),
    "Slice": lambda x, y: x[1:5, 2:7].contiguous(),
    "StridedSlice": lambda x, y: x[1::2].contiguous(),
    "AsStrided": lambda x, y: x[1:].unfold(1, 3, 2).contiguous(),
    "BroadcastTo": lambda x, y: x[0, :5].clone().expand(3, 5).contiguous(),
    "ViewCopy": written_through(lambda t: t[1::2, 3:], torch.Tensor.copy_),
    "ConcatD": lambda x, y: torch.cat([x, y], 1),
    "Pack": lambda x, y: torch.stack([x, y], 1),
    "Range": lambda x, y: torch.arange(0.5, 3, 0.1, device=x.device),
    "Add": lambda x, y: (x + y - 2) * y / (x.abs() + 1) - (-x) ** 3,
    "AxpyV2": lambda x, y: x.add_(y, alpha=3),
    "Log": lambda x, y: x.exp().log() + y.abs().sqrt().rsqrt().reciprocal(),
    "Ceil": lambda x, y: torch.maximum(x.ceil(), torch.minimum(x, y.floor())).clamp(-1, 1),
    "Less": lambda x, y: ((x < y) & (x <= 0) | ~(x >= y) | (x == y)) != (y > 1),
    "BitwiseAnd": lambda x, y: (x * 9).int() & ~(y * 9).int() | 4,
    "ReduceSum": lambda x, y: x.sum() + x.mean(1).sum(0) + x.max() - y.min(),
    "ReduceAny": lambda x, y: (x > 0).any(1) & (y > -1).all(1),
    "ArgMaxV2": lambda x, y: x.argmax(1),
    "IsClose": lambda x, y: torch.isclose(x, y, atol=0.5) & x.isfinite(),
    "MaskedSelect": lambda x, y: x.masked_select(y > 0),
    "LogSoftmaxV2": lambda x, y: x.log_softmax(0),
    "MatMul": lambda x, y: torch.nn.functional.linear(x, y, y[0, :6]),
    "BatchMatMul": lambda x, y: x.view(2, 3, 8).bmm(y.view(2, 3, 8).mT),
    "SoftmaxGrad": gradient,
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.usefixtures("jit_compile")
def test_equals_cpu(name):
    x, y = torch.randn(2, 6, 8)
    with torch_ascend_ops.trace() as calls:
        result = CASES[name](x.npu(), y.npu())
    torch.testing.assert_close(result.cpu(), CASES[name](x.clone(), y.clone()))
    assert name.split()[0] in {call.name for call in calls}


@pytest.mark.usefixtures("jit_compile")
def test_print():
    assert "[1.5000, 2.0000]" in repr(torch.tensor([1.5, 2.0]).npu())
