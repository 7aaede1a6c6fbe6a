"""Reads an entry's `backward`, and checks it against the entry that it calls."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from .model import Backward, Entry, Expression, Function, Gradient, Operand, Schema, Variable
from .parse_functions import parse_function
from .parse_operands import describe, parse_formula, parse_operand, type_of
from .source import Value, did_you_mean

BACKWARD_KEYS = ("call", "args", "expr", "gives")
_NUMBERS = ("bool", "int", "SymInt", "float", "Scalar")
# What else an argument of each type takes.
_ALSO_TAKES = {"int": ("SymInt",), "SymInt": ("int",), "float": ("int",), "Scalar": _NUMBERS}


def _variables(schema: Schema) -> dict[str, Variable]:
    gradients = (dataclasses.replace(out, name=f"grad_{out.name}") for out in schema.outputs)
    return {**schema.variables, **{gradient.name: gradient for gradient in gradients}}


def _parse_gives(value: Value, schema: Schema, given: list[str | None]) -> tuple[str | None, ...]:
    inputs, start = [tensor.name for tensor in schema.tensor_inputs], len(given)
    for name in value.one_or_more():
        is_dropped = name.text() not in inputs and name.literal() is None
        given.append(None if is_dropped else name.choice("input tensor", inputs))
        if not is_dropped and given.count(name.text()) > 1:
            name.fail(f"{name.text()} is repeated")
        if not is_dropped and schema.variables[name.text()].is_keyword_only:
            name.fail("torch cannot differentiate a custom operator in a keyword-only tensor")
    return tuple(given[start:])


def _parse_gradient(value: Value, schema: Schema, given: list[str | None]) -> Gradient:
    """`given` gathers the inputs that have a gradient."""
    keys = ("expr", "gives") if "expr" in value.fields(BACKWARD_KEYS) else ("call", "args", "gives")
    fields, variables = value.fields(keys, required=keys), _variables(schema)
    callee: str | Function | Expression
    if "expr" in fields:
        callee = parse_formula(fields["expr"], variables, "Tensor", is_gradient=True)
        operands: tuple[Operand, ...] = callee.reads
    else:
        call = fields["call"]
        callee = parse_function(call) if ":" in call.text() else call.text()
        operands = tuple(parse_operand(part, variables) for part in fields["args"].elements())
    gives = _parse_gives(fields["gives"], schema, given)
    gradient = Gradient(callee, operands, gives, value.place)
    incoming = [f"grad_{output.name}" for output in schema.outputs]
    if not set(incoming).intersection(gradient.reads):
        fields.get("args", value).fail(
            f"the backward is given no gradient; pass {' or '.join(incoming)}"
        )
    return gradient


def parse_backward(value: Value, schema: Schema) -> Backward:
    if any(argument.is_mutated for argument in schema.arguments):
        value.fail("torch cannot differentiate a custom operator that writes its arguments")
    if not value.is_list and not value.is_mapping:
        if value.text() != "compose":
            value.fail("expected `compose`, or a mapping with the keys call, args, gives")
        return Backward(())
    for taken in schema.variables.keys() & [f"grad_{output.name}" for output in schema.outputs]:
        value.fail(f"{taken} names an output's gradient here, so the schema needs another name")
    given: list[str | None] = []
    return Backward(tuple(_parse_gradient(each, schema, given) for each in value.one_or_more()))


def _takes(argument: Variable, given: Variable | None) -> bool:
    if given is None:
        return argument.is_optional
    return (
        given.base in (argument.base, *_ALSO_TAKES.get(argument.base, ()))
        and given.is_list == argument.is_list
        and (argument.is_optional or not given.is_optional)
    )


def check_backward(entry: Entry, entries: Mapping[str, Entry]) -> None:
    for gradient in entry.gradients:
        if isinstance(gradient.call, str):
            _check_call(entry, gradient, gradient.call, entries)
        for name in gradient.call.calls if isinstance(gradient.call, Expression) else ():
            if name not in entries and not any(e.startswith(f"{name}.") for e in entries):
                gradient.place.fail(f"no entry is named {name}; {did_you_mean(name, entries)}")


def _check_call(entry: Entry, backward: Gradient, name: str, entries: Mapping[str, Entry]) -> None:
    if name not in entries:
        backward.place.fail(f"no entry is named {name}; {did_you_mean(name, entries)}")
    callee, count = entries[name].schema, len(backward.operands)
    if count > len(callee.arguments) or not all(a.default for a in callee.arguments[count:]):
        backward.place.fail(f"`args` lists {count}, but the backward is {callee.text}")
    if len(backward.gives) != len(callee.returns):
        backward.place.fail(
            f"`gives` lists {len(backward.gives)}, but the backward is {callee.text}"
        )
    variables = _variables(entry.schema)
    for operand, argument in zip(backward.operands, callee.arguments, strict=False):
        if not _takes(argument, given := type_of(operand, variables)):
            backward.place.fail(
                f"{name}: {describe(given)} cannot be passed as {argument.type_name} {argument.name}"
            )
    for target, result in zip(backward.gives, callee.returns, strict=True):
        if target and entry.schema.variables[target].is_list != callee.variables[result].is_list:
            backward.place.fail(f"only one of {target} and its gradient, {result}, is a list")
