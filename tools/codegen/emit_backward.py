"""Emits an entry's autograd wiring. Only what the backward is given gets saved."""

from __future__ import annotations

from . import pysource as py
from .model import Backward, Entry


def _saved(entry: Entry, backward: Backward) -> tuple[list[str], list[str]]:
    """The names of the tensors to save, and of the other values."""
    variables = (*entry.schema.arguments, *entry.schema.outputs)
    used = [variable for variable in variables if variable.name in backward.operands]
    return [v.name for v in used if v.is_tensor], [v.name for v in used if not v.is_tensor]


def _unpacking(names: list[str], used: set[str], source: str) -> list[str]:
    if not used.intersection(names):
        return []
    return [f"{py.tuple_of([name if name in used else '_' for name in names])} = {source}"]


def _setup_context(entry: Entry, backward: Backward) -> list[str]:
    tensors, others = _saved(entry, backward)
    outputs = list(entry.schema.returns)
    constant = [name for name in outputs if f"grad_{name}" not in backward.operands]
    used = {*tensors, *others, *constant}
    body = [
        *_unpacking([argument.name for argument in entry.schema.arguments], used, "inputs"),
        *_unpacking(outputs, used, "output" if len(outputs) > 1 else "(output,)"),
        *py.wrapped("ctx.save_for_backward(", tensors),
        *([f"ctx.others = {py.tuple_of(others)}"] if others else []),
        *(py.wrapped("ctx.mark_non_differentiable(", constant) if constant else []),
    ]
    head = f"def _{py.identifier(entry)}_setup(ctx: Any, inputs: Any, output: Any) -> None:"
    return [head, *py.indented(body)]


def _backward(entry: Entry, backward: Backward) -> list[str]:
    tensors, others = _saved(entry, backward)
    call = backward.call
    callee = f"torch.ops.{entry.namespace}.{call}" if isinstance(call, str) else py.reference(call)
    targets = ", ".join(f"grad_{name}" for name in backward.gives)
    names = [argument.name for argument in entry.schema.arguments]
    gradients = [f"grad_{name}" if name in backward.gives else "None" for name in names]
    body = [
        *_unpacking(tensors, set(tensors), "ctx.saved_tensors"),
        *_unpacking(others, set(others), "ctx.others"),
        *py.wrapped(f"{targets} = {callee}(", list(map(py.operand, backward.operands))),
        f"return {py.tuple_of(gradients)}",
    ]
    parameters = ["ctx: Any", *(f"grad_{name}: Tensor" for name in entry.schema.returns)]
    head = py.wrapped(f"def _{py.identifier(entry)}_gradients(", parameters, ") -> Any:")
    return [*head, *py.indented(body)]


def backward_definitions(entry: Entry) -> list[list[str]]:
    if not entry.backward:
        return []
    return [_setup_context(entry, entry.backward), _backward(entry, entry.backward)]
