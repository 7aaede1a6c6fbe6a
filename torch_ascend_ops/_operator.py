"""All that a generated module imports from this package.

Users check generated modules in, so a name here keeps its meaning in every later release.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import torch
from torch import Tensor

from ._launch._launcher import AclnnKernel, AclopKernel, needs_torch_npu

__all__ = [
    "AclnnKernel",
    "AclopKernel",
    "Operator",
    "Original",
    "broadcast_shape",
    "needs_torch_npu",
    "refuse",
    "require_broadcasts_to",
    "soc_family",
    "wrong_shape",
    "wrong_soc",
]

_NPU_KEY = torch._C.DispatchKeySet(torch._C.DispatchKey.PrivateUse1)


class Original:
    """The kernel that an override replaced, for private formats and graph capture."""

    kernel: Any = None

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self.kernel.call_boxed(_NPU_KEY, *args, **kwargs)


@dataclass(frozen=True)
class Operator:
    namespace: str
    schema: str
    kernel: Callable[..., Any]
    fake: Callable[..., Any]
    # Only an override has one.
    original: Original | None = None
    setup_context: Callable[..., None] | None = None
    backward: Callable[..., Any] | None = None

    @property
    def name(self) -> str:
        return self.schema.partition("(")[0]

    @property
    def qualified_name(self) -> str:
        return f"{self.namespace}::{self.name}"


@functools.cache
def soc_family() -> str:
    """The chip's family, by the names that `socs:` uses in the YAML."""
    name: str = torch.get_device_module("npu").get_device_name()
    for family in ("Ascend950", "Ascend910_93", "Ascend310P", "Ascend310B"):
        if name.startswith(family):
            return family
    # A bare "Ascend910B" is a first-generation chip.
    return "Ascend910B" if name.startswith("Ascend910B") and name != "Ascend910B" else "Ascend910A"


def wrong_soc(operator: str, *families: str) -> NoReturn:
    raise RuntimeError(
        f"{operator} has no kernel for {soc_family()}, only for {', '.join(families)}"
    )


def wrong_shape(
    operator: str, name: str, tensor: Tensor, rule: str, shape: Sequence[int] | None = None
) -> NoReturn:
    expected = rule if shape is None else f"{rule}, here {list(shape)}"
    raise RuntimeError(f"{operator}: {name} has shape {list(tensor.shape)}; expected {expected}")


def require_broadcasts_to(operator: str, name: str, tensor: Tensor, shape: Sequence[int]) -> None:
    sizes = zip(reversed(tensor.shape), reversed(shape), strict=False)
    if tensor.dim() > len(shape) or not all(size == wanted or size == 1 for size, wanted in sizes):
        wrong_shape(operator, name, tensor, f"one that broadcasts to {list(shape)}")


def broadcast_shape(*tensors: Tensor) -> torch.Size:
    # Not torch.broadcast_shapes, whose first call imports sympy.
    return torch.broadcast_tensors(*tensors)[0].shape


def refuse(operator: str, limits: str, **tensors: Tensor | None) -> NoReturn:
    given = ", ".join(
        f"{name} {str(tensor.dtype).removeprefix('torch.')}{list(tensor.shape)}"
        for name, tensor in tensors.items()
        if tensor is not None
    )
    raise RuntimeError(f"{operator} has no kernel for {given}. It takes {limits}")
