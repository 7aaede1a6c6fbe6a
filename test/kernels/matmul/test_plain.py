"""Products, where OpInfo's samples do not reach."""

import pytest
import torch

from support.parity import assert_like_cpu, leaf


# An early sample of these OpInfo entries meets a limit of torch_npu's or CANN's, and hides the rest.
@pytest.mark.parametrize(
    "shapes", [((4,), (4,)), ((2, 3, 4), (4,)), ((2, 3, 4), (4, 5)), ((2, 1, 3, 4), (5, 4, 2))]
)
def test_matmul_gradients(shapes):
    assert_like_cpu(torch.matmul, *(leaf(*shape) for shape in shapes))


def test_a_product_of_mixed_dtypes_is_promoted():
    a, b = torch.randn(3, 4), torch.randn(4, 2).half()
    torch.testing.assert_close((a.npu() @ b.npu()).cpu(), a @ b.float())
