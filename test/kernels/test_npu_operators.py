"""torch_npu's own operators, against their formulas in plain torch, and against torchvision."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torchvision import ops

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix("ascend950", without="box_scores")


def rms_norm(x, gamma):
    return F.rms_norm(x, gamma.shape, gamma, 1e-6)


def test_rms_norm():
    assert_like_cpu(
        lambda *xs: torch_npu.npu_rms_norm(*xs)[0], leaf(2, 3, 8), leaf(8), reference=rms_norm
    )


def test_rms_norm_variants():
    x, y, gamma = torch.randn(2, 3, 8), torch.randn(2, 3, 8), torch.randn(8)
    assert_like_cpu(
        lambda *xs: torch_npu.npu_add_rms_norm(*xs)[::2],
        *(x, y, gamma),
        reference=lambda x, y, gamma: (rms_norm(x + y, gamma), x + y),
    )
    assert_like_cpu(
        lambda *xs: torch_npu.npu_gemma_rms_norm(*xs)[0],
        *(x, gamma),
        reference=lambda x, gamma: rms_norm(x, 1 + gamma),
    )


@pytest.mark.parametrize(
    ("mode", "rotate"),
    [
        ("half", lambda x: torch.cat([-x[..., 8:], x[..., :8]], -1)),
        ("interleave", lambda x: torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2)),
    ],
)
def test_rotary_mul(mode, rotate):
    assert_like_cpu(
        partial(torch_npu.npu_rotary_mul, rotary_mode=mode),
        *(leaf(2, 3, 5, 16), leaf(1, 1, 5, 16), leaf(1, 1, 5, 16)),
        reference=lambda x, cos, sin: x * cos + rotate(x) * sin,
    )


@pytest.mark.parametrize(
    ("ours", "formula"),
    [
        (lambda x: torch_npu.npu_swiglu(x, 0), lambda x: F.silu(x[:2]) * x[2:]),
        (
            lambda x: torch_npu.npu_geglu(x)[0],
            lambda x: x[:, :3] * F.gelu(x[:, 3:], approximate="tanh"),
        ),
        (lambda x: torch_npu.npu_geglu(x, 0, 0, True)[0], lambda x: F.gelu(x[:2]) * x[2:]),
        (lambda x: torch_npu.npu_fast_gelu(x), lambda x: x * torch.sigmoid(1.702 * x)),
    ],
)
def test_activations(ours, formula):
    assert_like_cpu(ours, leaf(4, 6), reference=formula, tolerance=1e-5)


def corners(count):
    low = torch.rand(count, 2) * 50
    return torch.cat([low, low + 10 + torch.rand(count, 2) * 50], 1)


def test_iou():
    boxes, truths = corners(5), corners(3)
    assert_like_cpu(
        torch_npu.npu_iou, boxes, truths, reference=lambda a, b: ops.box_iou(b, a), tolerance=3e-3
    )


def test_iof_divides_by_the_truth():
    box, truth = torch.tensor([[0.0, 0, 100, 100]]), torch.tensor([[50.0, 0, 250, 100]])
    assert torch_npu.npu_iou(box.npu(), truth.npu(), 1).item() == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize("count", [1, 50])
@pytest.mark.parametrize(
    ("name", "loss", "trans"),
    [
        ("npu_giou", ops.generalized_box_iou_loss, True),
        ("npu_diou", ops.distance_box_iou_loss, True),
        ("npu_diou", ops.distance_box_iou_loss, False),
    ],
)
def test_box_scores(name, loss, trans, count):
    def score(*boxes):
        columns = [(ops.box_convert(b, "xyxy", "cxcywh") if trans else b).T for b in boxes]
        return 100 * getattr(torch_npu, name)(*columns, trans=trans, is_cross=False).flatten()

    boxes = corners(count).requires_grad_(), corners(count).requires_grad_()
    assert_like_cpu(score, *boxes, reference=lambda *boxes: 100 * (1 - loss(*boxes)))


@pytest.mark.parametrize("name", ["npu_giou", "npu_diou"])
@pytest.mark.parametrize("shapes", [((6, 4), (6, 4)), ((4, 6), (4, 5))])
def test_box_scores_refuse_other_shapes(name, shapes):
    with pytest.raises(RuntimeError, match=r"must have shape \[4, N\]"):
        getattr(torch_npu, name)(*(torch.ones(shape).npu() for shape in shapes), trans=True)


@pytest.mark.parametrize("class_count", [1, 3])
def test_nms(class_count):
    """It falls back to the CPU, which is therefore no oracle. Only one set of boxes fits its definition."""
    boxes, scores, classes = corners(40), torch.rand(40), torch.randint(class_count, (40,))
    given = boxes.npu(), scores.npu()
    kept = ops.batched_nms(*given, classes.npu(), 0.3) if classes.any() else ops.nms(*given, 0.3)
    assert kept.is_npu
    kept = kept.cpu()
    rivals = (ops.box_iou(boxes, boxes) > 0.3) & (classes[:, None] == classes)
    is_beaten = (rivals & (scores[:, None] < scores))[:, kept].any(1)
    assert is_beaten.any()
    assert kept.tolist() == [at for at in scores.argsort(descending=True) if not is_beaten[at]]
