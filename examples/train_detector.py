"""Trains a small YOLO-style detector with `ciou()` under autocast, then predicts with `nms`.

It finds rectangles in noise, which are drawn on the fly, so nothing is downloaded.
"""

import sys

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torchvision.ops import box_convert, box_iou, nms

from torch_ascend_ops import ciou

SIDE, STRIDE = 64, 8
STEPS, BATCH = 200, 16


def scenes(count: int) -> tuple[Tensor, Tensor]:
    """Images, and the corners of their two rectangles: one on the left, one on the right."""
    centres = torch.rand(count, 2, 2) * torch.tensor([8, 40]) + torch.tensor([[12, 12], [44, 12]])
    sizes = 12 + 12 * torch.rand(count, 2, 2)
    boxes = box_convert(torch.cat([centres, sizes], -1), "cxcywh", "xyxy").round()
    images = 0.3 * torch.rand(count, 3, SIDE, SIDE)
    for image, corners in zip(images, boxes.int().tolist(), strict=True):
        for left, top, right, bottom in corners:
            image[:, top:bottom, left:right] += 0.3 + 0.4 * torch.rand(3, 1, 1)
    return images, boxes


def block(inputs: int, outputs: int, stride: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


class Detector(nn.Module):
    """Each cell of a grid predicts the distances to a box's sides, and whether it is in one."""

    cells: Tensor

    def __init__(self) -> None:
        super().__init__()
        stages = block(3, 8, 2), block(8, 16, 2), block(16, 32, 2), block(32, 32, 1)
        self.layers = nn.Sequential(*stages, nn.Conv2d(32, 5, 1))
        steps = torch.arange(STRIDE / 2, SIDE, STRIDE)
        self.register_buffer("cells", torch.cartesian_prod(steps, steps).flip(1))

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        raw = self.layers(images).flatten(2).mT
        before, after = (raw[..., :4].exp() * STRIDE).chunk(2, dim=-1)
        return torch.cat([self.cells - before, self.cells + after], -1), raw[..., 4]


def detection_loss(model: Detector, images: Tensor, truths: Tensor) -> Tensor:
    boxes, logits = model(images)
    # [image, rectangle, cell]: a cell answers for the rectangle that it lies in.
    truths = truths[:, :, None]
    inside = ((truths[..., :2] < model.cells) & (model.cells < truths[..., 2:])).all(-1)
    box_loss = (1 - ciou(boxes[:, None], truths))[inside].mean()
    return 2 * box_loss + binary_cross_entropy_with_logits(logits, inside.any(1).float())


def train(model: Detector) -> None:
    optimiser = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-2, total_steps=STEPS)
    scaler = torch.amp.GradScaler("npu", init_scale=1024)
    for step in range(1, STEPS + 1):
        images, truths = scenes(BATCH)
        with torch.autocast("npu", torch.float16):
            loss = detection_loss(model, images.to("npu"), truths.to("npu"))
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        schedule.step()
        if step == 1 or step % 40 == 0:
            print(f"step {step:3}: loss {loss.item():.3f}")


@torch.no_grad()
def predict(model: Detector, images: Tensor) -> list[Tensor]:
    detections = []
    for boxes, logits in zip(*model.eval()(images), strict=True):
        likely = logits > 0
        detections.append(boxes[likely][nms(boxes[likely], logits[likely], 0.3)].cpu())
    return detections


def main() -> None:
    torch.manual_seed(0)
    model = Detector().to("npu")
    train(model)

    images, truths = scenes(50)
    detections = predict(model, images.to("npu"))
    pairs = zip(truths, detections, strict=True)
    found = sum(int((box_iou(truth, boxes) > 0.5).any(1).sum()) for truth, boxes in pairs)
    total, predicted = truths.shape[:2].numel(), sum(map(len, detections))
    print(f"found {found} of {total} rectangles at IoU 0.5, with {predicted} detections")
    on_cpu = predict(model.cpu(), images)
    torch.testing.assert_close(detections, on_cpu, rtol=0, atol=0.1)
    print("The CPU predicts the same boxes from these weights.")
    if found < 0.9 * max(total, predicted):
        sys.exit("The detector did not learn.")


if __name__ == "__main__":
    main()
