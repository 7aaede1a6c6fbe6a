"""npu_ciou and ciou() against torchvision, and against autograd on the published formula."""

import math

import pytest
import torch
import torch_npu
from torchvision.ops import box_convert, complete_box_iou_loss

import torch_ascend_ops
from support import ours
from torch_ascend_ops import ciou

pytestmark = pytest.mark.matrix("ascend950", "checking")

IS_950 = torch.npu.get_device_name().startswith("Ascend950")


def random_boxes(*shape, box_format="xyxy"):
    centered = torch.cat((torch.rand(*shape, 2) * 20, torch.rand(*shape, 2) * 20 + 0.5), dim=-1)
    return box_convert(centered, "cxcywh", box_format)


def torchvision_ciou(a, b, box_format="xyxy"):
    a, b = (box_convert(boxes, box_format, "xyxy") for boxes in torch.broadcast_tensors(a, b))
    return 1 - complete_box_iou_loss(a, b)


def complete_iof(a, b, box_format):
    a, b = box_convert(a, box_format, "xyxy"), box_convert(b, box_format, "xyxy")
    size_a, size_b = a[:, 2:] - a[:, :2], b[:, 2:] - b[:, :2]
    shared = (a[:, 2:].minimum(b[:, 2:]) - a[:, :2].maximum(b[:, :2])).clamp(min=0).prod(1)
    hull = a[:, 2:].maximum(b[:, 2:]) - a[:, :2].minimum(b[:, :2])
    offset = (a[:, :2] + a[:, 2:] - b[:, :2] - b[:, 2:]) / 2
    iof = shared / size_b.prod(1)
    v = 4 / math.pi**2 * (torch.atan2(*size_b.T) - torch.atan2(*size_a.T)) ** 2
    return iof - offset.square().sum(1) / hull.square().sum(1) - (v / (1 - iof + v)).detach() * v


def value_and_gradients(function, a, b, device, dtype=None):
    a, b = (boxes.detach().to(dtype).to(device).requires_grad_() for boxes in (a, b))
    score = function(a, b)
    upstream = torch.linspace(0.5, 1.5, score.numel()).view(score.shape).to(score.dtype)
    gradients = torch.autograd.grad(score, (a, b), upstream.to(device))
    return [result.detach().cpu() for result in (score, *gradients)]


def assert_same(actual, expected, tolerance=1e-4):
    torch.testing.assert_close(actual, expected, atol=tolerance, rtol=tolerance, check_dtype=False)


@pytest.mark.parametrize("box_format", ["xyxy", "cxcywh"])
@pytest.mark.parametrize(("mode", "oracle"), [(0, torchvision_ciou), (1, complete_iof)])
def test_npu_ciou_equals_the_formula(box_format, mode, oracle):
    a, b = random_boxes(2, 1024, box_format=box_format)

    def score(a, b):
        return torch_npu.npu_ciou(a.T, b.T, box_format == "cxcywh", False, mode)[0]

    expected = value_and_gradients(
        lambda a, b: oracle(a, b, box_format), a, b, "cpu", torch.float64
    )
    assert_same(value_and_gradients(score, a, b, "npu"), expected, 3e-4 if mode else 1e-4)


@pytest.mark.parametrize(
    "dtypes", [(torch.half,) * 2, (torch.half, torch.float), (torch.float, torch.half)]
)
def test_npu_ciou_in_float16_and_mixed(dtypes):
    a, b = (random_boxes(1024, box_format="cxcywh").to(dtype) for dtype in dtypes)
    actual = value_and_gradients(
        lambda a, b: torch_npu.npu_ciou(a.T, b.T, True, False)[0], a, b, "npu"
    )
    expected = value_and_gradients(
        lambda a, b: torchvision_ciou(a, b, "cxcywh"), a, b, "cpu", torch.float64
    )
    assert [result.dtype for result in actual] == [torch.half, *dtypes]
    assert_same(actual[0], expected[0], 1e-3)
    # Rounding to float16 makes a few edges tie, where the kernel's subgradient is not torch's.
    for gradient, wanted in zip(actual[1:], expected[1:], strict=True):
        assert ((gradient - wanted).abs() > 2e-3).any(1).sum() < 8
    leaves = [boxes.T.contiguous().npu().requires_grad_() for boxes in (a, b)]
    torch.library.opcheck(
        torch.ops.npu._npu_ciou.default, (*leaves, True, False), test_utils="test_faketensor"
    )


@pytest.mark.filterwarnings("error:.*autograd kernel was not registered")
def test_npu_ciou_passes_opcheck():
    a, b = (random_boxes(1024).T.contiguous().npu().requires_grad_() for _ in range(2))
    # The fourth check, of the autograd registration, refuses npu tensors.
    checks = ("test_schema", "test_faketensor", "test_aot_dispatch_dynamic")
    results = torch.library.opcheck(
        torch.ops.npu.npu_ciou.default, (a, b, False, False), test_utils=checks
    )
    assert set(results.values()) == {"SUCCESS"}


def test_ours_launches_unless_unregistered():
    a, b = (random_boxes(1024).T.npu() for _ in range(2))
    with torch_ascend_ops.trace() as calls:
        score = torch_npu.npu_ciou(a, b, False, False)
        with torch_ascend_ops.unregistered():
            theirs = torch_npu.npu_ciou(a, b, False, False)
    kernel = "aclnnCIoU" if IS_950 else "CIoU"
    assert [call.origin for call in calls if call.name == kernel] == [
        "torch_ascend_ops",
        "torch_npu",
    ]
    assert torch.equal(score.cpu(), theirs.cpu())


def test_npu_ciou_keeps_the_socs_rule_for_n():
    boxes = random_boxes(100).T.npu()
    if IS_950:
        with pytest.raises(RuntimeError, match="100, is not a multiple of 1024"):
            torch_npu.npu_ciou(boxes, boxes, False, False)
    else:
        assert torch_npu.npu_ciou(boxes, boxes, False, False).shape == (1, 100)


@pytest.mark.parametrize(
    ("shapes", "is_cross", "cause"),
    [
        (((4, 1024), (4, 1024)), True, "is_cross"),
        (((1024, 4), (1024, 4)), False, r"expected \[4, N\]"),
        (((4, 1024), (4, 2048)), False, r"gtboxes has shape \[4, 2048\]"),
    ],
)
def test_npu_ciou_names_bad_arguments(shapes, is_cross, cause):
    with pytest.raises(RuntimeError, match=cause):
        torch_npu.npu_ciou(*(torch.ones(shape).npu() for shape in shapes), False, is_cross)


@pytest.mark.parametrize("device", ["npu", "cpu"])
@pytest.mark.parametrize("box_format", ["xyxy", "cxcywh"])
@pytest.mark.parametrize(
    ("shape1", "shape2"),
    [((), ()), ((0,), (0,)), ((1,), (1,)), ((100,), ()), ((1025,), (1025,)), ((2, 7, 1), (5,))],
)
def test_ciou_equals_torchvision(device, box_format, shape1, shape2):
    a, b = (
        random_boxes(*shape1, box_format=box_format),
        random_boxes(*shape2, box_format=box_format),
    )
    actual = value_and_gradients(lambda a, b: ciou(a, b, box_format=box_format), a, b, device)
    expected = value_and_gradients(
        lambda a, b: torchvision_ciou(a, b, box_format), a, b, "cpu", torch.float64
    )
    assert_same(actual, expected)


def test_ciou_shares_tied_edges_as_torchvision_does():
    a = torch.tensor([[0.0, 0, 4, 4], [1, 1, 5, 3], [2, 2, 6, 9]])
    b = torch.tensor([[0.0, 0, 3, 5], [1, 0, 5, 3], [2, 2, 6, 9]])
    expected = value_and_gradients(torchvision_ciou, a, b, "cpu", torch.float64)
    assert_same(value_and_gradients(ciou, a, b, "npu"), expected)


def test_ciou_runs_on_the_kernels():
    with torch_ascend_ops.trace() as calls:
        value_and_gradients(ciou, random_boxes(9), random_boxes(9), "npu")
    launched = [name for name in ours(calls) if "CIoU" in name]
    assert launched == (["aclnnCIoU"] if IS_950 else ["CIoU", "CIoUGrad", "CIoUGrad"])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_identical_boxes_score_one(dtype):
    boxes = torch.cat(
        (random_boxes(500) * 30, torch.tensor([[3.0, 3, 3, 3], [200, 599, 300, 599]]))
    )
    score, *gradients = value_and_gradients(ciou, boxes, boxes, "npu", dtype)
    assert torch.equal(score, torch.ones(502, dtype=dtype))
    assert all(gradient.abs().max() < 1e-4 for gradient in gradients)


def test_nearly_identical_boxes_score_nearly_one():
    boxes = random_boxes(4096)
    score, *gradients = value_and_gradients(
        ciou, boxes, boxes.nextafter(boxes + torch.randn(4096, 4)), "npu"
    )
    assert_same(score, torch.ones(4096))
    assert all(gradient.isfinite().all() for gradient in gradients)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_degenerate_boxes_stay_finite(dtype):
    boxes = torch.tensor(
        [
            *([200.0, 599, 300, 599], [250, 599, 400, 599], [200, 500, 200, 599]),
            *([0, 0, 0, 0], [220, 599, 220, 599], [190, 590, 310, 610]),
        ]
    )
    results = value_and_gradients(ciou, boxes[:, None], boxes, "npu", dtype)
    assert all(result.isfinite().all() for result in results)


@pytest.mark.parametrize("device", ["npu", "cpu"])
@pytest.mark.parametrize("box_format", ["xyxy", "cxcywh"])
def test_boxes_with_no_area_score_as_in_torchvision(device, box_format):
    flat = [[0.0, 0, 5, 0], [0, 0, 3, 0], [4, 0, 9, 0], [1, 2, 3, 2], [0, 0, 0, 5], [0, 1, 0, 3]]
    inverted = [[5, 0, 0, 0], [2, 0, 0, 2], [0, 3, 0, 1]]
    boxes = box_convert(torch.tensor([*flat, *inverted, [0, 0, 2, 2]]), "xyxy", box_format)
    score, *gradients = value_and_gradients(
        lambda a, b: ciou(a, b, box_format=box_format), boxes[:, None], boxes, device
    )
    expected = torchvision_ciou(boxes[:, None], boxes, box_format).fill_diagonal_(1)
    assert_same(score, expected, 1e-6)
    assert score[0, 1].item() == pytest.approx(-0.04)
    assert all(gradient.isfinite().all() for gradient in gradients)


@pytest.mark.parametrize("flat_pairs", [0, 1])
def test_many_boxes_are_searched_for_flat_ones(flat_pairs):
    a, b = random_boxes(2, 20000)
    a[:flat_pairs], b[:flat_pairs] = torch.tensor([[0.0, 0, 5, 0], [0, 0, 3, 0]])
    assert_same(ciou(a.npu(), b.npu()).cpu(), torchvision_ciou(a, b))


def test_odd_boxes_score_the_same_on_every_device():
    inverted = torch.tensor([[3.0, 1, 1, 2], [1, 5, 2, 3], [9, 9, 7, 6]])
    truth = torch.tensor([0.0, 0, 4, 2])
    assert_same(ciou(inverted, truth), torchvision_ciou(inverted, truth))
    boxes = torch.cat(
        (inverted, torch.tensor([[1.0, 1, 1, 1], [0, 0, 0, 0], [1, 1, 3, 1], [0, 0, 5, 5]]))
    )
    on_cpu, on_npu = (
        value_and_gradients(ciou, boxes[:, None], boxes, device) for device in ("cpu", "npu")
    )
    assert_same(on_cpu, on_npu)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e30])
def test_boxes_that_have_blown_up_are_not_scored_as_perfect(bad):
    score = ciou(torch.tensor([-bad, -bad, bad, bad]).npu(), torch.tensor([0.0, 0, 1, 1]).npu())
    assert not score.item() > 0


def test_half_precision_is_computed_in_float32():
    # These areas overflow float16.
    a, b = (random_boxes(2, 64) * 100).half()
    expected = torchvision_ciou(a.double(), b.double())
    assert_same(ciou(a.npu(), b.npu()).cpu(), expected, 1e-3)
    assert ciou(a.npu(), b.npu()).dtype == torch.float16
    with torch.autocast("npu"):
        assert_same(ciou(a.npu(), b.npu()).cpu(), expected, 1e-5)


def test_integer_boxes():
    a, b = torch.tensor([0, 0, 10, 10]), torch.tensor([2, 3, 14, 9])
    torch.testing.assert_close(ciou(a.npu(), b.npu()).cpu(), torchvision_ciou(a.float(), b.float()))


def test_ciou_names_bad_arguments():
    boxes = torch.ones(3, 4).npu()
    with pytest.raises(ValueError, match="cxcywh"):
        ciou(boxes, boxes, box_format="xywh")
    with pytest.raises(ValueError, match=r"\[\.\.\., 4\]"):
        ciou(boxes.T, boxes.T)
    with pytest.raises(RuntimeError, match="boxes2 is on cpu"):
        ciou(boxes, boxes.cpu())
    with pytest.raises(TypeError, match="takes tensors, not list"):
        ciou(boxes, [0, 0, 1, 1])


def test_ciou_takes_meta_tensors():
    assert ciou(torch.empty(2, 1, 4, device="meta"), torch.empty(3, 4, device="meta")).shape == (
        2,
        3,
    )
