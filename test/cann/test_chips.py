"""What each chip takes that the others do not."""

import pytest
import torch
from torch.nn import functional as F

from support.parity import assert_like_cpu, leaf
from torch_ascend_ops._common.strictness import strictness
from torch_ascend_ops.host import _findings

ON_950 = pytest.mark.matrix("ascend950", only=True)
ON_310P = pytest.mark.matrix("ascend310p", only=True)

X = torch.tensor([[1.0, 0.3, 5], [40, 2, 3]])
INDEX = torch.tensor([1, 0, 1])


def case(name, dtype, call):
    return pytest.param(X.to(dtype), call, id=name)


ONLY_950 = [
    case("to e4m3fn", torch.float32, lambda x: x.to(torch.float8_e4m3fn)),
    case("to e5m2", torch.bfloat16, lambda x: x.to(torch.float8_e5m2)),
    case("from e4m3fn", torch.float8_e4m3fn, lambda x: x.float()),
    case("from e5m2", torch.float8_e5m2, lambda x: x.t().half()),
    case("float8 cat", torch.float8_e4m3fn, lambda x: torch.cat((x, x), 1)),
    case("E8M0 cat of views", torch.float8_e8m0fnu, lambda x: torch.cat((x.t().contiguous(),) * 2)),
    case("complex64 index", torch.complex64, lambda x: x[INDEX.to(x.device)]),
    case("uint64 cat", torch.uint64, lambda x: torch.cat((x, x), 1)),
]


@ON_950
@pytest.mark.parametrize(("x", "call"), ONLY_950)
def test_ascend950_has_dtypes_of_its_own(x, call):
    actual, expected = call(x.npu()).cpu(), call(x)
    assert actual.dtype == expected.dtype
    assert actual.tolist() == expected.tolist()


@ON_950
@pytest.mark.parametrize("dtype", [torch.uint16, torch.uint32, torch.uint64])
def test_ascend950_computes_with_wide_unsigned_integers(dtype):
    top = torch.iinfo(dtype).max
    x = torch.tensor([top, 3, top - 1, 0], dtype=dtype).npu()
    assert (~x).tolist() == [0, top - 3, 1, top]
    assert [each.item() for each in x.kthvalue(3)] == [top - 1, 2]
    assert x.cumprod(0, dtype=dtype).tolist() == [top, top - 2, 6, 0]
    assert x.bernoulli_(1.0).tolist() == [1] * 4


@pytest.mark.parametrize(("x", "call"), ONLY_950)
def test_ascend910b_refuses_them(x, call):
    with pytest.raises(RuntimeError, match=r"(?i)float8|complex|uint"):
        call(x.npu())


@ON_310P
@pytest.mark.parametrize(
    "call",
    [lambda x: x + x, lambda x: x @ x.t(), lambda x: x.exp(), lambda x: x.softmax(1)],
    ids=["add", "matmul", "exp", "softmax"],
)
def test_ascend310p_has_no_bfloat16(call):
    x = X.bfloat16()
    with pytest.raises(RuntimeError, match=r"no torch\.bfloat16.*Ascend310P3.*Use torch\.float16"):
        call(x.npu())
    _findings.forget()
    with strictness(False):
        torch.testing.assert_close(call(x.npu()).cpu(), call(x))
    assert {finding.file for finding in _findings.found()} == {__file__}
    _findings.forget()


@ON_310P
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.float16, 1e-2)])
def test_ascend310p_runs_inference(dtype, tolerance):
    nn = torch.nn
    vision = nn.Sequential(
        *(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.AvgPool2d(2), nn.Upsample(6)),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 4), nn.Softmax(1)),
    )
    text = nn.Sequential(
        nn.Embedding(2, 16), nn.TransformerEncoderLayer(16, 2, 32, activation=F.gelu)
    )
    with torch.no_grad():
        for model, x in ((vision, leaf(2, 3, 8, 8)), (text, INDEX[:, None])):
            assert_like_cpu(model.eval(), x, dtype=dtype, tolerance=tolerance)
