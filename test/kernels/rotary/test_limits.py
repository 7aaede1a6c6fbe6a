"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
import torch_npu

from support.limits import Cases, backward, half, ints, ones, refused_result, zeros
from support.npu import assert_near, on_npu

ON_950 = pytest.mark.matrix("ascend950", only=True)
ALSO_950 = pytest.mark.matrix("ascend950")
ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


def rotary(x, cos, sin=None, mode="half", make=ones):
    return torch_npu.npu_rotary_mul(make(*x), make(*cos), make(*sin or cos), mode)


def fused_rotary(size, mode):
    """On Ascend310P, torch_npu does not call this kernel."""
    table = ones(1, 2, 1, size)
    return torch.ops.torch_ascend_ops._rotary(ones(1, 2, 2, size), table, table, mode)


def rotary_gradient(x, cos):
    backward(lambda leaf: torch_npu.npu_rotary_mul(leaf, ones(*cos), ones(*cos)), *x)


def apply_rotary(size=64, rows=2, **options):
    tensors = (zeros(count, 3, 1, size) for count in (2, 2, rows, rows))
    torch_npu.npu_apply_rotary_pos_emb(*tensors, **options)


def mrope(size):
    torch_npu.npu_mrope(ints(1), zeros(1, size), zeros(1, size), zeros(1, size), size)


def interleave(rows):
    torch_npu.npu_interleave_rope(zeros(2, 1, 1, 64), *zeros(2, rows, 1, 1, 64))


def angles_by_head(heads):
    torch_npu.npu_apply_rotary_pos_emb(*zeros(2, 1, 3, 2, 64), *zeros(2, 1, 3, heads, 64))


case(
    "tables_match",
    lambda s: rotary((1, 2, 4, 16), s),
    (1, 1, 4, 16),
    (4, 16),
    "4 dimensions",
    ALSO_950,
)
case(
    "tables_match",
    lambda s: rotary((1, 2, 4, 16), (1, 1, 4, 16), s),
    (1, 1, 4, 16),
    (1, 2, 4, 16),
    "one shape",
)
case("head_size", lambda d: rotary((1, 1, 1, d), (1, 1, 1, d)), 896, 898, "limit is 896")
case(
    "head_size",
    lambda d: rotary((1, 1, 1, d), (1, 1, 1, d)),
    1024,
    1026,
    "limit is 1024",
    ON_950,
)
case(
    "not_only_the_batch_repeats",
    lambda n: rotary((2, 3, 4, 16), (1, 3, n, 16)),
    1,
    4,
    "over the heads too",
    ALSO_950,
)
case(
    "heads_before_sequence",
    lambda b: rotary((b, 32, 8, 128), (1, 1, 8, 128)),
    2,
    4,
    "at most 8 x S",
)
case(
    "heads_before_sequence",
    lambda d: rotary((2, 2, 8, d), (1, 1, 8, d), make=half),
    80,
    48,
    "multiple of 32",
)
case(
    "interleaved_layout",
    lambda b: rotary((2, 3, 4, 16), (b, 3, 1, 16), mode="interleave"),
    1,
    2,
    "mode interleave",
)
case(
    "repeats",
    lambda n: rotary((10, 2, n, 16), (1, 2, 1, 16), mode="interleave"),
    99,
    100,
    "B x N",
)
case("repeats", lambda b: rotary((b, 2, 2, 32), (1, 2, 1, 32)), 999, 1000, "B and N")
case(
    "halves_of_four_sizes",
    lambda d: fused_rotary(d, 0),
    96,
    80,
    "is 80",
    ON_310P,
)
case(
    "halves_of_four_sizes",
    partial(fused_rotary, 64),
    0,
    1,
    "only mode half",
    ON_310P,
)
case(
    "backward_layout",
    lambda s: rotary_gradient((2, 3, s, 16), (2, 1, s, 16)),
    3,
    2,
    "needs B < S",
)
case("interleave_shapes", interleave, 2, 1, "over the batch")
case(
    "applied_in_one_way",
    lambda m: apply_rotary(rotary_mode=m),
    "half",
    "quarter",
    "mode half",
)
case("applied_shapes", apply_rotary, 64, 96, "64 or 128")
case("applied_shapes", lambda rows: apply_rotary(rows=rows), 2, 1, "a row for each token")
case("mrope_is_aligned", mrope, 32, 48, "multiples of 32")
case("one_head_of_angles", angles_by_head, 1, 2, "not one head")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()


def test_each_head_is_turned_by_its_own_angles():
    query, key, cos, sin = torch.randn(4, 1, 3, 2, 64)
    found = refused_result(torch_npu.npu_apply_rotary_pos_emb, *on_npu((query, key, cos, sin)))
    expected = [x * cos + torch.cat([-x[..., 32:], x[..., :32]], -1) * sin for x in (query, key)]
    assert_near(list(found), expected)
