"""Reads an entry's `shapes` and `dtypes`."""

from __future__ import annotations

import re

from .model import DTYPES, Broadcast, BroadcastsTo, Dim, DtypeRule, Like, Pattern, Schema, ShapeRule
from .source import Value

_DIM = re.compile(r"(?:([1-9]\d*) ?\* ?)?([A-Za-z]\w*)", re.ASCII)


def _tensor_names(schema: Schema) -> list[str]:
    return [tensor.name for tensor in (*schema.arguments, *schema.outputs) if tensor.is_tensor]


def _required_tensors(schema: Schema) -> list[str]:
    return [
        tensor.name for tensor in schema.arguments if tensor.is_tensor and not tensor.is_optional
    ]


def _parse_dim(value: Value) -> Dim:
    if value.text().isdecimal():
        return Dim(value.integer())
    match = _DIM.fullmatch(value.text())
    if not match:
        value.fail(f"cannot read the size {value.text()!r}; expected 4, N, 2*N, or a leading ...")
    return Dim(int(match[1] or 1), match[2])


def _parse_shape(value: Value, schema: Schema, *, is_output: bool) -> ShapeRule:
    inputs = _required_tensors(schema)
    if value.is_list:
        dims = value.elements()
        has_batch = bool(dims) and dims[0].text() == "..."
        return Pattern(has_batch, tuple(map(_parse_dim, dims[has_batch:])))
    if not value.is_mapping:
        return Like(value.choice("input tensor", inputs))
    key = "broadcast" if is_output else "broadcasts_to"
    operand = value.fields([key], required=[key])[key]
    if is_output:
        return Broadcast(tuple(name.choice("input tensor", inputs) for name in operand.elements()))
    return BroadcastsTo(operand.choice("input tensor", inputs))


def sizes_named_by(pattern: Pattern) -> list[str]:
    return ["..."] * pattern.has_batch + [dim.name for dim in pattern.dims if dim.name]


def integer_arguments(schema: Schema) -> list[str]:
    """The arguments that a pattern may use as sizes."""
    return [
        argument.name
        for argument in schema.arguments
        if argument.base in ("int", "SymInt") and not argument.is_list and not argument.is_optional
    ]


def parse_shapes(value: Value | None, schema: Schema) -> dict[str, ShapeRule]:
    fields = value.fields(_tensor_names(schema), what="tensor") if value else {}
    outputs = [output.name for output in schema.outputs]
    rules = {
        name: _parse_shape(field, schema, is_output=name in outputs)
        for name, field in fields.items()
    }
    patterns = {name: rule for name, rule in rules.items() if isinstance(rule, Pattern)}
    known = set(integer_arguments(schema))
    for name in patterns.keys() & _required_tensors(schema):
        known.update(sizes_named_by(patterns[name]))
    for name, pattern in patterns.items():
        for size in sizes_named_by(pattern):
            if size not in known:
                fields[name].fail(f"{size} is not an int argument, and no required input has it")
    return rules


def _parse_dtype(value: Value, schema: Schema, *, is_output: bool) -> DtypeRule:
    if value.is_list and not is_output:
        if not value.elements():
            value.fail("the list of dtypes is empty")
        return tuple(element.choice("dtype", DTYPES) for element in value.elements())
    sources = _required_tensors(schema) + [
        argument.name
        for argument in schema.arguments
        if argument.base == "ScalarType" and not argument.is_optional
    ]
    name = value.choice("dtype or argument", [*sources, *DTYPES])
    return Like(name) if name in sources else (name,)


def parse_dtypes(value: Value | None, schema: Schema) -> dict[str, DtypeRule]:
    fields = value.fields(_tensor_names(schema), what="tensor") if value else {}
    outputs = [output.name for output in schema.outputs]
    return {
        name: _parse_dtype(field, schema, is_output=name in outputs)
        for name, field in fields.items()
    }
