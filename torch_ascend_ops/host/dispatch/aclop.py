"""Declares aclop kernels. They have no trial, since aclop passes shapes as tensors' values."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..math.outputs import put
from ..math.precision import wide
from .kernel import Function, Kernel, register


def _keywords(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


def _storing(
    function: Callable[..., Any], outputs: int, fixed: Mapping[str, object]
) -> Callable[..., None]:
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

    return run


def aclop(
    *names: str,
    outputs: int = 1,
    writes: bool = False,
    resizes: bool = False,
    **fixed: object,
) -> Callable[[Function], Function]:
    """Make a function the kernel of these operators. It returns their `outputs` results.

    It gets the inputs, 16-bit floats as float32, and the attributes by name. If it has a keyword
    `shape`, that is the first output's. `fixed` has the attributes that torch_npu always sets to
    one value: the function does not get them, and any other value is refused.

    A function that `writes` gets the inputs as they are, then the outputs, and fills those itself.
    So does one that `resizes` them.
    """

    def declare(function: Function) -> Function:
        run = function if writes or resizes else _storing(function, outputs, fixed)
        for name in names:
            register(Kernel(name, run, is_aclop=True, fixed=fixed, trial=False, resizes=resizes))
        return function

    return declare


def aclop_table(functions: Mapping[str, Callable[..., Any]], outputs: int = 1) -> None:
    """`aclop`, for kernels of one line each."""
    for name, function in functions.items():
        aclop(name, outputs=outputs)(function)
