"""`reduce`, and the C++ reductions that also serve torch_npu's sum, mean, amax and amin."""

from fractions import Fraction

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.fx.experimental.proxy_tensor import make_fx

import support
from torch_ascend_ops import reduce, trace
from torch_ascend_ops._launch._launcher import AclnnKernel

pytestmark = pytest.mark.matrix("checking", "address")

KERNELS = {"sum": "aclnnReduceSum", "mean": "aclnnMean", "max": "aclnnAmax", "min": "aclnnAmin"}
TORCH = {"sum": torch.sum, "mean": torch.mean, "max": torch.amax, "min": torch.amin}
DTYPES = [torch.uint8, torch.float16, torch.float32]
FLOATS = [torch.float16, torch.bfloat16, torch.float32]


def random(shape, dtype):
    if dtype is torch.uint8:
        return torch.randint(0, 256, shape, dtype=dtype)
    return torch.randn(shape).to(dtype)


def exact_result(image, dim, op, dtype=None):
    exact = TORCH[op](image.double(), (image.dim() == 4) + (dim == "width"))
    wanted = dtype or image.dtype
    if not wanted.is_floating_point:
        exact = exact.round().clamp(max=torch.iinfo(wanted).max)
    return exact.to(wanted)


def assert_reduces(image, on_npu, dim, op, dtype=None):
    actual = reduce(on_npu, dim, op, dtype=dtype).cpu()
    torch.testing.assert_close(actual, exact_result(image, dim, op, dtype))


@pytest.mark.parametrize("op", KERNELS)
@pytest.mark.parametrize("dtype", DTYPES)
@given(st.data())
def test_any_image(dtype, op, data):
    height, width = data.draw(st.tuples(st.integers(1, 300), st.integers(1, 300)))
    channels, dim = data.draw(st.integers(1, 4)), data.draw(st.sampled_from(["height", "width"]))
    shapes = [(height, width), (height, width, channels), (2, height, width, channels)]
    image = random(data.draw(st.sampled_from(shapes)), dtype)
    wide = [torch.float32, torch.float64, *[torch.int32, torch.int64] * (dtype is torch.uint8)]
    assert_reduces(image, image.to("npu"), dim, op, data.draw(st.sampled_from([None, *wide])))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x,
        lambda x: x[3:-5, 7:-2],
        lambda x: x[::2, ::3],
        lambda x: x[..., 1],
        lambda x: x.transpose(0, 1),
        lambda x: x.view(3, 330, 1500).permute(1, 2, 0),
        lambda x: x[:1].expand(300, -1, -1),
    ],
)
def test_views_of_an_image_that_threads_share(view, dtype):
    image = random((330, 1500, 3), dtype)
    on_npu = image.to("npu")
    for dim in "height", "width":
        for op in KERNELS:
            assert_reduces(view(image), view(on_npu), dim, op)


@pytest.mark.parametrize("op", KERNELS)
def test_it_launches_the_aclnn_reduction(op):
    image = torch.rand(8, 8, 3).to("npu")
    with trace() as calls:
        reduce(image, "height", op)
    assert support.ours(calls) == [call.name for call in calls] == [KERNELS[op]]


def test_a_uint8_sum_saturates_and_a_mean_rounds_half_to_even():
    image = torch.tensor([[0, 1], [1, 2], [2, 3], [254, 255], [100, 155]], dtype=torch.uint8).to(
        "npu"
    )
    assert reduce(image, "width", "sum").tolist() == [1, 3, 5, 255, 255]
    assert reduce(image, "width", "sum", dtype=torch.int32).tolist() == [1, 3, 5, 509, 255]
    assert reduce(image, "width", "mean").tolist() == [0, 2, 2, 254, 128]


@pytest.mark.parametrize("width", [65534, 65535, 200001, 9_000_000])
def test_long_rows_of_bytes_stay_exact(width):
    image = torch.full((2, width), 254, dtype=torch.uint8)
    image[0, : width // 2 + 1] = image[1, : width // 2] = 255
    totals, on_npu = image.sum(1).tolist(), image.to("npu")
    assert reduce(on_npu, "width", "mean").tolist() == [round(Fraction(n, width)) for n in totals]
    narrow = reduce(on_npu, "width", "sum", dtype=torch.int32)
    assert narrow.tolist() == [min(n, 2**31 - 1) for n in totals]


@pytest.mark.parametrize("dim", ["height", "width"])
def test_a_float_sum_does_not_depend_on_the_number_of_threads(dim):
    image, previous, sums = torch.randn(1081, 700, 3).to("npu"), torch.get_num_threads(), []
    try:
        for count in 1, 2, 5:
            torch.set_num_threads(count)
            sums.append(reduce(image, dim, "sum").cpu())
    finally:
        torch.set_num_threads(previous)
    assert torch.equal(sums[0], sums[1])
    assert torch.equal(sums[0], sums[2])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("op", KERNELS)
def test_a_repeated_call_reads_its_own_image_and_keeps_earlier_results(op, dtype):
    images = [random((9, 301, 3), dtype) for _ in range(5)]
    on_npu = [image.to("npu") for image in images]
    results = [reduce(image, "width", op) for image in on_npu]
    for image, result in zip(images, results, strict=True):
        torch.testing.assert_close(result.cpu(), exact_result(image, "width", op))


def test_a_repeated_call_notices_a_negated_view():
    z = torch.complex(torch.ones(4, 6), torch.ones(4, 6)).to("npu")
    for _ in range(3):
        assert reduce(z.imag, "height", "sum").tolist() == [4] * 6
    assert reduce(z.conj().imag, "height", "sum").tolist() == [-4] * 6


def test_a_repeated_call_is_still_seen_by_tracers_and_by_autograd():
    image = torch.rand(5, 7).to("npu")
    for _ in range(3):
        reduce(image, "width", "max")
    graph = make_fx(lambda x: reduce(x, "width", "max"))(image)
    assert "_reduce_max" in graph.code
    with pytest.raises(RuntimeError, match="no gradient"):
        reduce(image.requires_grad_(), "width", "max").sum().backward()


def test_float16_accumulates_wide():
    image = torch.full((5000, 2), 60000, dtype=torch.float16, device="npu")
    assert reduce(image, "height", "mean").tolist() == [60000] * 2
    assert reduce(image, "height", "sum", dtype=torch.float32).tolist() == [3e8] * 2


@pytest.mark.parametrize("axis", [0, 1])
def test_a_float_sum_is_as_accurate_as_on_the_cpu(axis):
    x = (torch.rand(40, 100_000) + 1000).movedim(1, axis).contiguous()
    exact = x.double().sum(axis)
    assert (x.to("npu").sum(axis).cpu() - exact).abs().max() <= (x.sum(axis) - exact).abs().max()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("op", KERNELS)
def test_nan_and_infinity_as_on_the_cpu(op, dtype):
    nan, inf = float("nan"), float("inf")
    for value in nan, -nan, inf, -inf:
        # Every row and column meets the value at another step of the loops.
        x = torch.randn(109, 109).fill_diagonal_(value)
        x[0], x[1, 2], x[3], x[:, 4] = value, -value, -x[3].abs(), 1
        x = x.to(dtype)
        for axis in 0, 1:
            actual = TORCH[op](x.to("npu"), axis).cpu()
            torch.testing.assert_close(actual, TORCH[op](x, axis), equal_nan=True)


@given(st.data())
def test_torch_reductions_over_any_dims_and_strides(data):
    shape = data.draw(st.lists(st.integers(1, 6), max_size=5))
    order = data.draw(st.permutations(range(len(shape))))
    dims = [
        dim - len(shape) * data.draw(st.booleans()) for dim in order if data.draw(st.booleans())
    ]
    x, keepdim = (
        random(shape, data.draw(st.sampled_from([*FLOATS, torch.uint8]))),
        data.draw(st.booleans()),
    )
    for op, function in TORCH.items():
        options = {"dtype": torch.float32} if op == "mean" else {}
        actual = function(x.to("npu").permute(order), dims, keepdim, **options)
        torch.testing.assert_close(
            actual.cpu(), function(x.permute(order), dims, keepdim, **options)
        )


def launch(name, shape, dims, out_shape, dtype=torch.float32, out_dtype=torch.float32):
    """Calls the C interface with nothing in between that would check the arguments."""
    extra = [out_dtype] * (name in ("aclnnReduceSum", "aclnnMean"))
    types = ["Tensor", "IntArray", "bool", *["DataType"] * len(extra), "Tensor!"]
    out = torch.full(out_shape, 7, dtype=out_dtype).to("npu")
    kernel = AclnnKernel(name, [(kind, f"argument{i}") for i, kind in enumerate(types)])
    kernel(torch.ones(shape, dtype=dtype).to("npu"), dims, False, *extra, out)
    return out.cpu()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("aclnnReduceSum", (2, 3), None, ()), 161001),
        (("aclnnReduceSum", (2, 3), [2], (2,)), 161002),
        (("aclnnReduceSum", (2, 3), [1, -1], (2,)), 161002),
        (("aclnnReduceSum", (2, 3), [1], (3,)), 161002),
        (("aclnnReduceSum", (1,) * 9, [], ()), 161002),
        (("aclnnMean", (2, 3), [1], (2,), torch.bool), 161002),
        (("aclnnMean", (2, 3), [1], (2,), torch.float32, torch.int32), 161002),
        (("aclnnAmax", (2, 3), [], (1,)), 161002),
        (("aclnnAmax", (2, 3), [1], (2,), torch.float16), 161002),
        (("aclnnAmin", (2, 0), [1], (2,)), 161002),
    ],
)
def test_the_kernels_refuse_what_cann_refuses(arguments, status):
    with pytest.raises(RuntimeError, match=str(status)):
        launch(*arguments)


def test_the_kernels_take_what_cann_takes():
    assert launch("aclnnReduceSum", (2, 3), [], (1, 1)).tolist() == [[6]]
    assert launch("aclnnReduceSum", (2, 0), [1], (2,)).tolist() == [0, 0]
    assert launch("aclnnMean", (2, 0), [1], (2,)).isnan().all()
    assert launch("aclnnAmax", (2, 0), [], ()).item() == 7


@pytest.mark.parametrize(
    ("shape", "dtype", "arguments", "error", "message"),
    [
        ((3, 8, 8), torch.uint8, ("height", "sum"), ValueError, "1 to 4 channels"),
        ((8,), torch.uint8, ("height", "sum"), ValueError, r"\[H, W\]"),
        ((8, 8), torch.int32, ("height", "sum"), TypeError, "uint8, float16 or float32"),
        ((8, 8), torch.uint8, (0, "sum"), ValueError, '"height" or "width"'),
        ((8, 8), torch.uint8, ("width", "avg"), ValueError, "op must be"),
        ((0, 8), torch.uint8, ("height", "max"), ValueError, "height 0 has no max"),
    ],
)
def test_bad_input_is_refused(shape, dtype, arguments, error, message):
    with pytest.raises(error, match=message):
        reduce(torch.zeros(shape, dtype=dtype).to("npu"), *arguments)


def test_a_cpu_image_and_an_integer_result_of_floats_are_refused():
    with pytest.raises(RuntimeError, match="cpu"):
        reduce(torch.rand(4, 4), "height", "sum")
    with pytest.raises(TypeError, match="dtype is one of"):
        reduce(torch.rand(4, 4).to("npu"), "height", "sum", dtype=torch.int32)


@pytest.mark.parametrize("op", KERNELS)
def test_it_compiles_as_one_graph(op):
    image = random((20, 30, 3), torch.uint8).to("npu")
    compiled = torch.compile(lambda x: reduce(x, "width", op), backend="aot_eager", fullgraph=True)
    assert torch.equal(compiled(image).cpu(), reduce(image, "width", op).cpu())
