"""`doctor --compare`: our kernels, torch_npu's and the CPU's, on the same inputs."""

from __future__ import annotations

import functools
import importlib.util
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

import torch_ascend_ops


@dataclass(frozen=True)
class Case:
    name: str
    # Takes the device.
    compute: Callable[[str], Tensor]
    tolerance: float = 0
    torch_npu_has_it: bool = True


def _masked_fill(x: Tensor, mask: Tensor, value: float | Tensor, device: str) -> Tensor:
    value = value.to(device) if isinstance(value, Tensor) else value
    return x.clone().to(device).permute(2, 0, 1).masked_fill_(mask.to(device), value)


def _ciou(boxes: Tensor, device: str, *, friendly: bool, gradient: bool) -> Tensor:
    pair = boxes.clone().to(device).requires_grad_()
    if friendly or device == "cpu":
        score = torch_ascend_ops.ciou(pair[0], pair[1], box_format="cxcywh")
    else:
        score = torch.ops.npu.npu_ciou(pair[0].T, pair[1].T, True, False)[0]
    return torch.autograd.grad(score.sum(), pair)[0] if gradient else score.detach()


def _jpeg_file() -> Tensor:
    from PIL import Image

    stream = io.BytesIO()
    Image.effect_mandelbrot((96, 64), (-2, -1, 1, 1), 50).convert("RGB").save(stream, "JPEG")
    return torch.frombuffer(stream.getbuffer(), dtype=torch.uint8)


def _cases() -> Iterator[Case]:
    torch.manual_seed(0)
    x, mask = torch.rand(8, 33, 65) * 100, torch.rand(8, 33) > 0.5
    for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int64, torch.uint8):
        for kind, value in (("number", 1.25), ("tensor", torch.tensor(5).to(dtype))):
            name = f"masked_fill_, {str(dtype).removeprefix('torch.')}, {kind}"
            yield Case(name, functools.partial(_masked_fill, x.to(dtype), mask, value))
    boxes = torch.rand(2, 1024, 4) * 20 + 0.5
    for name, pairs in (
        ("npu_ciou", boxes),
        ("ciou", boxes[:, :100]),
        ("ciou of equal boxes", boxes[[0, 0]]),
    ):
        for gradient in (False, True):
            friendly = name != "npu_ciou"
            compute = functools.partial(_ciou, pairs, friendly=friendly, gradient=gradient)
            yield Case(name + ", gradient" * gradient, compute, 1e-3, torch_npu_has_it=not friendly)
    if importlib.util.find_spec("PIL"):
        decode = functools.partial(torch_ascend_ops.decode_jpeg, _jpeg_file(), "RGB")
        yield Case("decode_jpeg", decode, torch_npu_has_it=False)


def _difference(case: Case, expected: Tensor) -> float | str:
    try:
        return (case.compute("npu").cpu().double() - expected.double()).abs().max().item()
    except RuntimeError as error:
        return f"fails: {str(error).splitlines()[0].rpartition('error: ')[2]}"


def _shown(difference: float | str) -> str:
    return difference if isinstance(difference, str) else f"{difference:.2g}"


def print_table() -> bool:
    """Whether all of ours are within tolerance."""
    print(f"\n{'Largest difference from the CPU':<36}{'ours':<12}torch_npu's")
    all_agree = True
    for case in _cases():
        expected = case.compute("cpu")
        ours = _difference(case, expected)
        theirs: float | str = "-"
        if case.torch_npu_has_it:
            with torch_ascend_ops.unregistered():
                theirs = _difference(case, expected)
        agrees = isinstance(ours, float) and ours <= case.tolerance
        all_agree &= agrees
        print(f"{case.name:<36}{_shown(ours):<11} {_shown(theirs)}{'' if agrees else '  <- WRONG'}")
    return all_agree
