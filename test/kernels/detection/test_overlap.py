"""The overlap of boxes and their suppression, against torchvision."""

import pytest
import torch
import torch_npu
from torchvision import ops

from support.parity import assert_like_cpu

pytestmark = pytest.mark.matrix("ascend950", without="box_scores")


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
