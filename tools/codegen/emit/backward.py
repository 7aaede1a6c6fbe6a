"""Emits an entry's autograd wiring. Only what the backward is given gets saved.

No name from the YAML is a variable here, since torch fixes the names of these parameters.
"""

from __future__ import annotations

from collections.abc import Mapping

from .. import pysource as py
from ..model import Attribute, Backward, Entry, Expression, Gradient, Schema
from ..names import Names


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
    for read in backward.reads:
        if isinstance(read, Attribute) and read.tensor in sources:
            saved[str(read)] = f"{sources[read.tensor]}.{read.name}"
        elif read in sources:
            saved[str(read)] = sources[str(read)]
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


def _computation(
    gradient: Gradient, saved: Mapping[str, str], own: Mapping[str, Entry], names: Names
) -> list[str]:
    targets = ", ".join(f"grad_{name}" if name else "_" for name in gradient.gives)
    if isinstance(gradient.call, Expression):
        return [f"{targets} = {py.operand(gradient.call, names, saved)}"]
    values = [py.operand(operand, names, saved) for operand in gradient.operands]
    if isinstance(gradient.call, str):
        callee = own[gradient.call]
        call, values = py.overload(callee, names), py.passed(callee.schema.arguments, values)
    else:
        call = names.function(gradient.call)
    return py.wrapped(f"{targets} = {call}(", values)


def _gradients(
    entry: Entry, backward: Backward, own: Mapping[str, Entry], names: Names
) -> list[str]:
    saved = {key: f"saved[{py.quoted(key)}]" for key in _saved(entry, backward)}
    positional = [a.name for a in entry.schema.arguments if not a.is_keyword_only]
    body = [f"saved = {names.support}.saved(ctx)"] if saved else []
    for gradient in backward.gradients:
        lines = _computation(gradient, saved, own, names)
        if len(backward.gradients) > 1 and (given := list(filter(None, gradient.gives))):
            body.append(f"{' = '.join(f'grad_{name}' for name in given)} = None")
            positions = ", ".join(str(positional.index(name)) for name in given)
            lines = py.conditional("if", [f"{names.support}.is_needed(ctx, {positions})"], lines)
        body += lines
    results = [f"grad_{n}" if n in entry.differentiable_inputs else "None" for n in positional]
    body += py.wrapped(f"return {names.support}.needed(", ["ctx", *results])
    parameters = ["ctx: Any", *(f"grad_{name}: Any" for name in entry.schema.returns)]
    head = py.wrapped(f"def {names.part(entry, 'gradients')}(", parameters, ") -> Any:")
    return [*head, *py.indented(body)]


def backward_definitions(entry: Entry, own: Mapping[str, Entry], names: Names) -> list[list[str]]:
    if not (backward := entry.backward) or not backward.gradients:
        return []
    return [_setup_context(entry, backward, names), _gradients(entry, backward, own, names)]
