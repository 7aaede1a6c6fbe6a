"""Declares the aclop kernels that are a plain function of their inputs."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import torch
from torch import Tensor

from .._kernel import aclop, store
from ._layers import wide

_Function = TypeVar("_Function", bound=Callable[..., Any])


def put(out: Tensor, value: Tensor) -> None:
    """CANN infers an aclop output's shape itself, so torch_npu may give any of the right size."""
    store(out, value.reshape(out.shape) if value.numel() == out.numel() else value)


def computed(*names: str, outputs: int = 1, **fixed: object) -> Callable[[_Function], _Function]:
    """Make a function the kernel of these operators. It returns their `outputs` results.

    It gets the inputs, 16-bit floats as float32, and the attributes by name. If it has a keyword
    `shape`, that is the first output's. `fixed` has the attributes that torch_npu always sets to
    one value: the function does not get them, and any other value is refused.
    """

    def check(*tensors: Tensor | None, **attributes: object) -> None:
        for key in fixed.keys() & attributes.keys():
            if attributes[key] != fixed[key]:
                raise ValueError(f"the host runtime does not implement {key}={attributes[key]!r}")

    def declare(function: _Function) -> _Function:
        wants_shape = inspect.isfunction(function) and "shape" in _keywords(function)

        def run(*tensors: Any, **attributes: Any) -> None:
            inputs, outs = tensors[:-outputs], tensors[-outputs:]
            options = {key: value for key, value in attributes.items() if key not in fixed}
            if wants_shape:
                options["shape"] = outs[0].shape
            results = function(*map(wide, inputs), **options)
            for out, result in zip(outs, results if outputs > 1 else [results], strict=True):
                if result is not None:
                    put(out, result)

        for name in names:
            aclop(name, check=check)(run)
        return function

    return declare


def _keywords(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


def declare_all(functions: Mapping[str, Callable[..., Any]], outputs: int = 1) -> None:
    for name, function in functions.items():
        computed(name, outputs=outputs)(function)


def gradients(function: Callable[..., Tensor], grad: Tensor, *inputs: Tensor) -> tuple[Tensor, ...]:
    """Those of `function` at `inputs`, for a result whose gradient is `grad`."""
    leaves = [each.detach().requires_grad_() for each in inputs]
    with torch.enable_grad():
        result = function(*leaves)
    grad = grad.reshape(result.shape) if grad.numel() == result.numel() else grad.expand_as(result)
    return torch.autograd.grad(result, leaves, grad.to(result.dtype))
