"""`doctor --compare`: our kernels and torch_npu's, against the CPU's results for the same inputs."""

from __future__ import annotations

import functools
import importlib.util
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType

import numpy as np
import torch
from torch import Tensor

import torch_ascend_ops

from .._common.tensors import dtype_name

Scorer = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Case:
    name: str
    on_npu: Callable[[], Tensor]
    expected: Tensor
    tolerance: float = 0
    torch_npu_has_it: bool = True


def _import_torchvision() -> ModuleType | None:
    try:
        import torchvision
    except Exception:  # Beside another build of torch it fails, and in several ways.
        return None
    return torchvision


def _masked_fill(x: Tensor, mask: Tensor, value: float | Tensor, device: str) -> Tensor:
    value = value.to(device) if isinstance(value, Tensor) else value
    return x.clone().to(device).permute(2, 0, 1).masked_fill_(mask.to(device), value)


def _masked_fill_cases() -> Iterator[Case]:
    x, mask = torch.rand(8, 33, 65) * 100, torch.rand(8, 33) > 0.5
    for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int64, torch.uint8):
        for kind, value in (("number", 1.25), ("tensor", torch.tensor(5).to(dtype))):
            fill = functools.partial(_masked_fill, x.to(dtype), mask, value)
            name = f"masked_fill_, {dtype_name(dtype)}, {kind}"
            yield Case(name, functools.partial(fill, "npu"), fill("cpu"))


def _npu_ciou(boxes: Tensor, truth: Tensor) -> Tensor:
    return torch.ops.npu.npu_ciou(boxes.T, truth.T, True, False)[0]


def _torchvision_ciou(ops: ModuleType, *pair: Tensor) -> Tensor:
    corners = (ops.box_convert(boxes.double(), "cxcywh", "xyxy") for boxes in pair)
    return 1 - ops.complete_box_iou_loss(*corners)


def _score(scorer: Scorer, pairs: Tensor, device: str, gradient: bool) -> Tensor:
    pairs = pairs.clone().to(device).requires_grad_()
    score = scorer(pairs[0], pairs[1])
    return torch.autograd.grad(score.sum(), pairs)[0] if gradient else score.detach()


def _ciou_cases(torchvision: ModuleType | None) -> Iterator[Case]:
    ciou = functools.partial(torch_ascend_ops.ciou, box_format="cxcywh")
    oracle = functools.partial(_torchvision_ciou, torchvision.ops) if torchvision else ciou
    boxes = torch.rand(2, 1024, 4) * 20 + 0.5
    rows: list[tuple[str, Scorer, Tensor]] = [
        ("npu_ciou", _npu_ciou, boxes),
        ("ciou", ciou, boxes[:, :100]),
        ("ciou of equal boxes", ciou, boxes[[0, 0]]),
    ]
    for name, scorer, pairs in rows:
        for gradient in (False, True):
            yield Case(
                name + ", gradient" * gradient,
                functools.partial(_score, scorer, pairs, "npu", gradient),
                _score(oracle, pairs, "cpu", gradient),
                tolerance=1e-3,
                torch_npu_has_it=scorer is _npu_ciou,
            )


def _jpeg_case(torchvision: ModuleType | None) -> Case:
    from PIL import Image

    # Three unlike planes, so that a mix-up of channels shows.
    planes = [Image.effect_mandelbrot((96, 64), (left, -1, 1, 1), 50) for left in (-3, -2, -1)]
    stream = io.BytesIO()
    Image.merge("RGB", planes).save(stream, "JPEG")
    file = torch.tensor(list(stream.getvalue()), dtype=torch.uint8)
    if torchvision:
        expected = torchvision.io.decode_jpeg(file)
    else:
        expected = torch.from_numpy(np.array(Image.open(stream))).permute(2, 0, 1)
    decode = functools.partial(torch_ascend_ops.decode_jpeg, file, "RGB")
    return Case("decode_jpeg", decode, expected, torch_npu_has_it=False)


def _cases_by_oracle() -> dict[str, list[Case]]:
    torch.manual_seed(0)
    torchvision = _import_torchvision()
    cases = {"CPU torch": list(_masked_fill_cases())}
    if torchvision:
        cases["torchvision"] = [*_ciou_cases(torchvision), _jpeg_case(torchvision)]
        return cases
    cases["our own CPU formula"] = list(_ciou_cases(None))
    if importlib.util.find_spec("PIL"):
        cases["Pillow"] = [_jpeg_case(None)]
    return cases


def _difference(case: Case) -> float | str:
    try:
        return (case.on_npu().cpu().double() - case.expected.double()).abs().max().item()
    except RuntimeError as error:
        return f"fails: {str(error).splitlines()[0].rpartition('error: ')[2]}"


def _shown(difference: float | str) -> str:
    return difference if isinstance(difference, str) else f"{difference:.2g}"


def _print_row(case: Case) -> bool:
    ours = _difference(case)
    with torch_ascend_ops.unregistered():
        theirs = _difference(case) if case.torch_npu_has_it else "-"
    agrees = isinstance(ours, float) and ours <= case.tolerance
    print(f"{case.name:<46}{_shown(ours):<11} {_shown(theirs)}{'' if agrees else '  <- WRONG'}")
    return agrees


def print_table() -> bool:
    """Whether all of ours are within tolerance."""
    verdicts: list[bool] = []
    for oracle, cases in _cases_by_oracle().items():
        print(f"\n{f'Largest difference from {oracle}':<46}{'ours':<12}torch_npu's")
        verdicts += map(_print_row, cases)
    return all(verdicts)
