"""Emits an entry's autograd wiring. Only what the backward is given gets saved.

No name from the YAML is a variable here, since torch fixes the names of these parameters.
"""

from __future__ import annotations

from collections.abc import Mapping

from . import pysource as py
from .model import Attribute, Backward, Entry, Schema
from .names import Names


def _sources(schema: Schema) -> dict[str, str]:
    """Where `setup_context` finds each variable."""
    sources = {
        argument.name: f"keyword_only_inputs[{py.quoted(argument.name)}]"
        if argument.is_keyword_only
        else f"inputs[{index}]"
        for index, argument in enumerate(schema.arguments)
    }
    for index, name in enumerate(schema.returns):
        sources[name] = f"output[{index}]" if len(schema.returns) > 1 else "output"
    return sources


def _saved(entry: Entry, backward: Backward) -> dict[str, str]:
    """Each operand to save, as the YAML has it, and its source."""
    sources, saved = _sources(entry.schema), {}
    for operand in backward.operands:
        if isinstance(operand, Attribute):
            saved[str(operand)] = f"{sources[operand.tensor]}.{operand.name}"
        elif isinstance(operand, str) and operand in sources:
            saved[operand] = sources[operand]
    return saved


def _setup_context(entry: Entry, backward: Backward, names: Names) -> list[str]:
    items = [f"{py.quoted(key)}: {source}" for key, source in _saved(entry, backward).items()]
    body = py.wrapped(f"{names.support}.save(ctx, {{", items, "})")
    sources = _sources(entry.schema)
    constant = [sources[n] for n in entry.schema.returns if n not in entry.differentiable_outputs]
    body += py.wrapped(f"{names.support}.mark_constant(", ["ctx", *constant]) if constant else []
    has_keywords = any(argument.is_keyword_only for argument in entry.schema.arguments)
    parameters = ["ctx", "inputs", *["keyword_only_inputs"] * has_keywords, "output"]
    typed = [f"{parameter}: Any" for parameter in parameters]
    return [
        *py.wrapped(f"def {names.part(entry, 'setup')}(", typed, ") -> None:"),
        *py.indented(body),
    ]


def _gradients(entry: Entry, backward: Backward, callee: Entry | None, names: Names) -> list[str]:
    saved = _saved(entry, backward)
    values = [
        f"saved[{py.quoted(str(operand))}]" if str(operand) in saved else py.operand(operand, names)
        for operand in backward.operands
    ]
    if callee:
        call, values = py.overload(callee, names), py.passed(callee.schema.arguments, values)
    else:
        assert not isinstance(backward.call, str)
        call = names.function(backward.call)
    targets = ", ".join(f"grad_{name}" if name else "_" for name in backward.gives)
    gradients = [
        f"grad_{argument.name}" if argument.name in backward.gives else "None"
        for argument in entry.schema.arguments
        if not argument.is_keyword_only
    ]
    body = [
        *([f"saved = {names.support}.saved(ctx)"] if saved else []),
        *py.wrapped(f"{targets} = {call}(", values),
        *py.wrapped(f"return {names.support}.needed(", ["ctx", *gradients]),
    ]
    parameters = ["ctx: Any", *(f"grad_{name}: Any" for name in entry.schema.returns)]
    head = py.wrapped(f"def {names.part(entry, 'gradients')}(", parameters, ") -> Any:")
    return [*head, *py.indented(body)]


def backward_definitions(entry: Entry, own: Mapping[str, Entry], names: Names) -> list[list[str]]:
    if not (backward := entry.backward):
        return []
    callee = own[backward.call] if isinstance(backward.call, str) else None
    return [_setup_context(entry, backward, names), _gradients(entry, backward, callee, names)]
