"""Reads an entry's `backward`, and checks it against the entry that it calls."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from .model import Backward, Entry, Schema, Variable
from .parse_functions import parse_function
from .parse_operands import describe, parse_operand, type_of
from .source import Value, did_you_mean

BACKWARD_KEYS = ("call", "args", "gives")
_NUMBERS = ("bool", "int", "SymInt", "float", "Scalar")
# What else an argument of each type takes.
_ALSO_TAKES = {"int": ("SymInt",), "SymInt": ("int",), "float": ("int",), "Scalar": _NUMBERS}


def _variables(schema: Schema) -> dict[str, Variable]:
    gradients = (dataclasses.replace(out, name=f"grad_{out.name}") for out in schema.outputs)
    return {**schema.variables, **{gradient.name: gradient for gradient in gradients}}


def parse_backward(value: Value, schema: Schema) -> Backward:
    fields = value.fields(BACKWARD_KEYS, required=BACKWARD_KEYS)
    if any(argument.is_mutated for argument in schema.arguments):
        value.fail("torch cannot differentiate a custom operator that writes its arguments")
    if any(tensor.is_keyword_only for tensor in schema.tensor_inputs):
        value.fail("torch cannot differentiate a custom operator that has a keyword-only tensor")
    gradients = [f"grad_{output.name}" for output in schema.outputs]
    for taken in schema.variables.keys() & gradients:
        value.fail(f"{taken} names an output's gradient here, so the schema needs another name")

    variables = _variables(schema)
    operands = tuple(parse_operand(part, variables) for part in fields["args"].elements())
    if not set(gradients).intersection(operands):
        fields["args"].fail(f"the backward is given no gradient; pass {' or '.join(gradients)}")
    inputs = [tensor.name for tensor in schema.tensor_inputs]
    gives: list[str | None] = []
    for name in fields["gives"].one_or_more():
        is_dropped = name.text() not in inputs and name.literal() is None
        gives.append(None if is_dropped else name.choice("input tensor", inputs))
        if not is_dropped and gives.count(name.text()) > 1:
            name.fail(f"{name.text()} is repeated")
    call = fields["call"]
    callee = parse_function(call) if ":" in call.text() else call.text()
    return Backward(callee, operands, tuple(gives), value.place)


def _takes(argument: Variable, given: Variable | None) -> bool:
    if given is None:
        return argument.is_optional
    return (
        given.base in (argument.base, *_ALSO_TAKES.get(argument.base, ()))
        and given.is_list == argument.is_list
        and (argument.is_optional or not given.is_optional)
    )


def check_backward(entry: Entry, entries: Mapping[str, Entry]) -> None:
    backward = entry.backward
    if not backward or not isinstance(name := backward.call, str):
        return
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
