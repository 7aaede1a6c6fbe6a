"""The overlap of boxes, and the suppression of those that overlap."""

import torch
from torch import Tensor

from .. import UNPUBLISHED, Broken, Call, Faults, limit, require


class Compared(Call):
    boxes: Tensor
    truths: Tensor
    mode: str = "iou"

    def check(self) -> None:
        require(self.mode in ("iou", "iof"), f"mode is {self.mode!r}, not 'iou' or 'iof'")


class Overlap(Compared):
    prototypes = {"aclnnIou": "boxes truths mode eps aligned", "Iou": "boxes truths"}

    eps: float = 1
    aligned: bool = False

    def check(self) -> None:
        super().check()
        for shape in (self.boxes.shape, self.truths.shape):
            require(shape[1:] == (4,), f"boxes must have shape [N, 4], not {list(shape)}")
        is_paired = len(self.boxes) == len(self.truths)
        require(is_paired or not self.aligned, "aligned boxes must be equal in number")

    @limit(source=UNPUBLISHED)
    def overlap_operands(self) -> Faults:
        if (first := self.boxes.dtype) != (second := self.truths.dtype):
            yield Broken(f"the boxes are {first} and {second}; they must be alike")
        if self.eps < 0:
            yield Broken("eps cannot be negative")


class Score(Compared):
    prototypes = {
        **dict.fromkeys(["GIoU", "DIoU"], "boxes truths"),
        **dict.fromkeys(["GIoUGrad", "DIoUGrad"], "_ boxes truths"),
    }

    is_cross: bool

    def check(self) -> None:
        super().check()
        first, second = list(self.boxes.shape), list(self.truths.shape)
        require(
            first[:-1] == [4] and first == second,
            f"both sets of boxes must have shape [4, N], not {first} and {second}",
        )
        require(not self.is_cross, "CANN does not implement is_cross=True")

    @limit(source=UNPUBLISHED)
    def score_dtypes(self) -> Faults:
        first, second = self.boxes.dtype, self.truths.dtype
        if not {first, second} <= {torch.float16, torch.float32}:
            yield Broken(f"boxes must be float16 or float32, not {first} and {second}")


class RotatedSuppression(Call, of="RotatedNMS"):
    boxes: Tensor
    scores: Tensor

    def check(self) -> None:
        boxes, scores = list(self.boxes.shape), list(self.scores.shape)
        require(
            boxes[1:] == [5] and scores == boxes[:1],
            f"boxes and scores must have shapes [N, 5] and [N], not {boxes} and {scores}",
        )
