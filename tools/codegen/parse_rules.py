"""Reads an entry's `shapes`, `dtypes` and `choices`."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping

from .model import (
    DTYPES,
    Broadcast,
    BroadcastsTo,
    Constant,
    Dim,
    DtypeRule,
    Like,
    Operand,
    Pattern,
    Reduce,
    Schema,
    ShapeRule,
    Variable,
)
from .parse_operands import describe, parse_operand, type_of
from .source import Value

_DIM = re.compile(r"(?:([1-9]\d{0,17}) ?\* ?)?([A-Za-z]\w*)", re.ASCII)


def _tensor_fields(value: Value | None, schema: Schema) -> dict[str, Value]:
    tensors = [name for name, variable in schema.variables.items() if variable.base == "Tensor"]
    return value.fields(tensors, what="tensor") if value else {}


def _required_tensors(schema: Schema, *, lists: bool = False) -> list[str]:
    return [t.name for t in schema.tensor_inputs if t.is_list == lists and not t.is_optional]


def _parse_dim(value: Value) -> Dim:
    if value.text().isdecimal():
        return Dim(value.integer())
    match = _DIM.fullmatch(value.text())
    if not match:
        value.fail(f"cannot read the size {value.text()!r}; expected 4, N, 2*N, or a leading ...")
    return Dim(int(match[1] or 1), match[2])


def _parse_reduce(fields: Mapping[str, Value], schema: Schema) -> Reduce:
    dim: Operand = Constant(None)
    keepdim: Operand = Constant(False)
    if "dim" in fields:
        dim = parse_operand(fields["dim"], schema.variables)
        if (given := type_of(dim, schema.variables)) and not given.is_integer:
            fields["dim"].fail(f"{describe(given)} is not an int or a list of them")
    if "keepdim" in fields:
        keepdim = parse_operand(fields["keepdim"], schema.variables)
        if not (given := type_of(keepdim, schema.variables)) or given.type_name != "bool":
            fields["keepdim"].fail(f"{describe(given)} is not a bool")
    return Reduce(fields["reduce"].choice("input tensor", _required_tensors(schema)), dim, keepdim)


def _parse_shape(value: Value, tensor: Variable, schema: Schema) -> ShapeRule:
    inputs = _required_tensors(schema, lists=tensor.is_list)
    if not value.is_list and not value.is_mapping:
        return Like(value.choice("input list" if tensor.is_list else "input tensor", inputs))
    if tensor.is_list:
        value.fail(f"{tensor.name} is a list, so its rule can only be the name of another list")
    if value.is_list:
        dims = value.elements()
        has_batch = bool(dims) and dims[0].text() == "..."
        return Pattern(has_batch, tuple(map(_parse_dim, dims[has_batch:])))
    if tensor not in schema.results:
        target = value.fields(["broadcasts_to"], required=["broadcasts_to"])["broadcasts_to"]
        return BroadcastsTo(target.choice("input tensor", inputs))
    if "broadcast" not in value.fields(("broadcast", "reduce", "dim", "keepdim")):
        return _parse_reduce(value.fields(("reduce", "dim", "keepdim"), ["reduce"]), schema)
    names = value.fields(["broadcast"])["broadcast"].one_or_more()
    return Broadcast(tuple(name.choice("input tensor", inputs) for name in names))


def _refuse_circles(rules: Mapping[str, object], fields: Mapping[str, Value]) -> None:
    for name, rule in rules.items():
        for _ in rules:
            if not isinstance(rule, Like | BroadcastsTo):
                break
            if rule.name == name:
                fields[name].fail(f"the rule for {name} leads back to {name}")
            rule = rules.get(rule.name)


def parse_shapes(value: Value | None, schema: Schema) -> dict[str, ShapeRule]:
    fields = _tensor_fields(value, schema)
    rules = {
        name: _parse_shape(field, schema.variables[name], schema) for name, field in fields.items()
    }
    _refuse_circles(rules, fields)
    patterns = {name: rule for name, rule in rules.items() if isinstance(rule, Pattern)}
    known = set(schema.size_arguments)
    for name in patterns.keys() & _required_tensors(schema):
        known.update(patterns[name].size_names)
    for name, pattern in patterns.items():
        for size in pattern.size_names:
            if size not in known:
                fields[name].fail(f"{size} is not an int argument, and no required input has it")
    return rules


def _parse_dtype(value: Value, tensor: Variable, schema: Schema) -> DtypeRule:
    is_result = tensor in schema.results
    if value.is_list:
        if is_result and len(value.elements()) > 1:
            value.fail(
                f"the output {tensor.name} has one dtype: name it, or an argument that has it"
            )
        return tuple(element.choice("dtype", DTYPES) for element in value.one_or_more())
    sources = _required_tensors(schema) + _required_tensors(schema, lists=True)
    sources += [
        argument.name
        for argument in schema.arguments
        if argument.type_name == "ScalarType" or (argument.type_name == "ScalarType?" and is_result)
    ]
    name = value.choice("dtype or argument", [*sources, *DTYPES])
    return Like(name) if name in sources else (name,)


def parse_dtypes(value: Value | None, schema: Schema) -> dict[str, DtypeRule]:
    fields = _tensor_fields(value, schema)
    rules = {
        name: _parse_dtype(field, schema.variables[name], schema) for name, field in fields.items()
    }
    _refuse_circles(rules, fields)
    return rules


def _parse_choice(value: Value, argument: Variable) -> int | str:
    if not argument.is_integer:
        return value.text()
    if type(number := value.literal()) is not int:
        value.fail(f"{argument.name} is an int, and cannot be {value.text()!r}")
    return number


def parse_choices(value: Value | None, schema: Schema) -> dict[str, tuple[int | str, ...]]:
    names = [
        a.name for a in schema.arguments if (a.is_integer or a.base == "str") and not a.is_list
    ]
    choices = {}
    for name, field in (value.fields(names, what="int or str argument") if value else {}).items():
        argument = schema.variables[name]
        choices[name] = tuple(_parse_choice(choice, argument) for choice in field.one_or_more())
        if ast.literal_eval(argument.default or "None") not in (None, *choices[name]):
            field.fail(f"the default of {name}, {argument.default}, is not among its choices")
    return choices
