"""Functions of other libraries that take their npu branch wherever torch_npu is installed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

import torch

from .. import catalog
from . import reporting
from .reporting import report

# The global by which a library asks for the npu, and the one that its copy reads instead.
_ANSWERS = {"is_torch_npu_available": lambda: False, "_is_torch_npu_available": False}
_PREFIX = "_on_the_cpu_"


def _without_npu(function: FunctionType) -> FunctionType:
    """The library's own code, as it runs where torch_npu is not installed."""
    code = function.__code__
    function.__globals__.update({_PREFIX + name: answer for name, answer in _ANSWERS.items()})
    names = tuple(_PREFIX + name if name in _ANSWERS else name for name in code.co_names)
    copy = FunctionType(
        code.replace(co_names=names),
        function.__globals__,
        argdefs=function.__defaults__,
        closure=function.__closure__,
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _by_device(check: Callable[..., None], function: FunctionType) -> Callable[..., Any]:
    on_the_cpu = _without_npu(function)

    @functools.wraps(function)
    def choose(*args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if isinstance(value, torch.Tensor) and value.device.type == "npu":
                return function(*args, **kwargs)
        if reporting.listener:
            check(*args, **kwargs)
        return on_the_cpu(*args, **kwargs)

    return choose


def _check_layer(layer: Any, *args: Any, **kwargs: Any) -> None:
    # An RMSNorm without a weight has no npu branch.
    if getattr(layer, "weight", True) is not None:
        report(type(layer).__name__, "diffusers calls an npu operator on these CPU tensors.")


def _check_mask(
    module: Any, query: Any, key: Any, value: Any, attention_mask: Any, *args: Any, **kwargs: Any
) -> None:
    if attention_mask is not None and attention_mask.is_floating_point():
        report(
            "sdpa_attention_forward",
            "transformers hides each place whose mask is not 0, even on the CPU, so a bias is lost.",
        )


def install() -> None:
    catalog.DIFFUSERS_LAYERS.replace(functools.partial(_by_device, _check_layer))
    catalog.TRANSFORMERS_ATTENTION.replace(functools.partial(_by_device, _check_mask))
