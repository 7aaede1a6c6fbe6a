"""The kernels that torch_npu calls only on Ascend950, which has no aclop operators."""

import pytest
import torch
import torch_npu
from torch.nn import functional as F

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", only=True)

INDEX = torch.tensor([2, 0, 1, 1])


def test_indexing_and_distances():
    assert_like_cpu(lambda x, i: x.index_fill(0, i, 7), leaf(4, 3), INDEX)
    assert_like_cpu(lambda x, i: x.index_fill_(0, i, 7), torch.randn(4, 3), INDEX)
    assert_like_cpu(torch.bucketize, torch.randn(9), torch.tensor([-1.0, 0.0, 1.0]))
    assert_like_cpu(lambda a, b: torch.cdist(a, b, 1.5), leaf(2, 3, 4), leaf(5, 4))
    assert_like_cpu(
        lambda x: torch_npu.npu_indexing(x, [1, 3], [0, 0], [1, -2], 0, 1),
        torch.randn(3, 4),
        reference=lambda x: x[1:, [3, 1]],
    )


@pytest.mark.parametrize(
    ("dtype", "call"),
    [
        (torch.int32, lambda x: x.max(1).values + x.min(1).indices),
        (torch.int64, lambda x: torch.ops.aten.threshold_backward(x, x, 4)),
        (torch.int32, lambda x: F.unfold(x[None], 2, padding=1)),
        (torch.uint16, lambda x: F.pad(x, (1, 2), "reflect")),
        (torch.uint32, lambda x: torch.cat((x, x))),
        (torch.uint32, lambda x: x.sort(1).values),
        (torch.uint16, lambda x: x.topk(2).values),
        (torch.uint16, lambda x: x.repeat_interleave(2, 1)),
        (torch.uint64, lambda x: x == 5),
        (torch.complex64, lambda x: x.roll(1, 1).tril()),
    ],
)
def test_dtypes_that_only_this_chip_takes(dtype, call):
    x = torch.tensor([[1.0, 60000, 5], [40000, 2, 3]])
    assert call(x.to(dtype).npu()).cpu().tolist() == call(x).tolist()
