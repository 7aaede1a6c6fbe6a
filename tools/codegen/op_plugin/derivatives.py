"""Translates the formulas of a derivatives file into `backward`."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..model import Schema
from ..source import Value, did_you_mean, read_yaml
from .cpp import Translated, Translator, UntranslatableError
from .nodes import value_at
from .versions import covers_torch

_SETTINGS = ("name", "version", "output_differentiability")
# Writes a call of an operator, given its C++ name and arguments, and counts its results.
CallWriter = Callable[[str, Sequence[str]], tuple[str, int] | None]


def operator_name(schema: Value) -> str:
    return schema.text().partition("(")[0].strip().rpartition("::")[2]


def read_derivatives(path: Path) -> dict[str, Value]:
    """The entries for the installed torch, by their operators' names."""
    listed = read_yaml(path).fields(("all_version", "backward")).get("backward")
    found: dict[str, Value] = {}
    for entry in listed.elements() if listed and not listed.is_null else ():
        fields = entry.fields(entry.keys(), required=["name"])
        if "version" not in fields or covers_torch(fields["version"]):
            first = found.setdefault(name := operator_name(fields["name"]), entry)
            if first is not entry:
                entry.fail(f"{name} has derivatives already, on line {first.place.line}")
    return found


def _differentiable_outputs(fields: Mapping[str, Value], schema: Schema) -> list[str]:
    names = [output.name for output in schema.outputs]
    if not (marks := fields.get("output_differentiability")):
        return names
    if len(marks.elements()) != len(names):
        marks.fail(f"{schema.name} has {len(names)} outputs, and this lists another number")
    return [name for name, mark in zip(names, marks.elements(), strict=True) if mark.boolean()]


def _formula(
    value: Value,
    inputs: Sequence[str],
    schema: Schema,
    names: Mapping[str, Translated],
    write_call: CallWriter,
) -> str:
    gradients = (dataclasses.replace(out, name=f"grad_{out.name}") for out in schema.outputs)
    variables = {**schema.variables, **{gradient.name: gradient for gradient in gradients}}
    wanted = (
        f"{name} is not None and {name}.requires_grad"
        if schema.variables[name].is_optional
        else f"{name}.requires_grad"
        for name in inputs
    )
    names = {**names, "grad_input_mask": f"[{', '.join(wanted)}]"}
    counts = [1]

    def call_operator(name: str, passed: Sequence[str]) -> str | None:
        call, count = write_call(name, passed) or (None, 1)
        counts.append(count)
        return call

    translator = Translator(variables, names.get, call_operator)
    try:
        code = translator.translate(value.text())
        if isinstance(code, tuple) or translator.type_of(code) != "Tensor":
            raise UntranslatableError("it is not a tensor")
        if counts[-1] != len(inputs):
            raise UntranslatableError(f"it has {counts[-1]} results for {len(inputs)} inputs")
    except UntranslatableError as error:
        value.place.fail(
            f"{schema.name}: cannot translate `{value.text()}`: {error}. "
            "Add `backward` to the operator's entry, in its place"
        )
    return code


def translate_derivatives(entry: Value, schema: Schema, write_call: CallWriter) -> Value | None:
    """None if no input is differentiable. Formulas for forward mode are left out."""
    fields = entry.fields(entry.keys())
    incoming = tuple(f"grad_{name}" for name in _differentiable_outputs(fields, schema))
    results = {f"result{index}": output.name for index, output in enumerate(schema.outputs)}
    results |= {"result": schema.outputs[0].name} if len(schema.outputs) == 1 else {}
    names: dict[str, Translated] = {**results, "grads": incoming}
    names |= {"grad": incoming[0]} if incoming else {}
    tensors = [tensor.name for tensor in schema.tensor_inputs]
    gradients = []
    for key, value in fields.items():
        inputs = [name.strip() for name in key.split(",")]
        is_forward = set(inputs) <= {*results, *results.values()}
        if key in _SETTINGS or is_forward or value.text() == "non_differentiable":
            continue
        for name in set(inputs) - set(tensors):
            value.fail(f"{schema.name} has no input tensor {name!r}; {did_you_mean(name, tensors)}")
        code = _formula(value, inputs, schema, names, write_call)
        gradients.append(value_at(value, {"expr": code, "gives": inputs}))
    return value_at(entry, gradients, is_block=True) if gradients else None
