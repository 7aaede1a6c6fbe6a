"""Reads an entry's kernels, and checks what is passed against each C prototype."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from .model import SOC_FAMILIES, Constant, Kernel, Operand, Schema, Variable
from .prototype import CParameter, parse_prototype
from .source import Value

_INTEGERS = ("int64", "int32", "int8", "uint32", "uint64")
_REALS = ("double", "float")
# The C types that can carry each schema type.
_CARRIERS = {
    "Tensor": ("Tensor",),
    "Scalar": ("Scalar", *_REALS),
    "int": (*_INTEGERS, "Scalar"),
    "SymInt": (*_INTEGERS, "Scalar"),
    "float": (*_REALS, "Scalar"),
    "bool": ("bool", "Scalar"),
    "str": ("str",),
    "ScalarType": ("DataType",),
}
_LIST_CARRIERS = {
    "Tensor": ("TensorList",),
    "Scalar": ("ScalarList",),
    "int": ("IntArray",),
    "SymInt": ("IntArray",),
    "float": ("FloatArray",),
    "bool": ("BoolArray",),
}
_NOT_NULLABLE = (*_INTEGERS, *_REALS, "bool")


def parse_operand(value: Value, names: Collection[str]) -> Operand:
    if value.is_mapping:
        return Constant(value.fields(["text"], required=["text"])["text"].text())
    if value.text() not in names and isinstance(value.literal(), bool | int | float | None):
        return Constant(value.literal())
    return value.choice("argument", names)


def _mismatch(
    operand: Operand, parameter: CParameter, variables: Mapping[str, Variable]
) -> str | None:
    if isinstance(operand, Constant):
        if operand.value is None:
            return "null" if parameter.c_type in _NOT_NULLABLE else None
        fits = parameter.c_type in _CARRIERS[type(operand.value).__name__]
        return None if fits else repr(operand.value)
    variable = variables[operand]
    carriers = (_LIST_CARRIERS if variable.is_list else _CARRIERS).get(variable.base, ())
    if parameter.c_type not in carriers:
        return f"{operand}, of type {variable.base}{'[]' * variable.is_list},"
    if variable.is_optional and parameter.c_type in _NOT_NULLABLE:
        return f"{operand}, which may be None,"
    return None


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _check_operands(kernel: Kernel, schema: Schema, *, is_implied: bool) -> None:
    name, parameters = kernel.prototype.name, kernel.prototype.parameters
    hint = "; `args` can list what to pass" if is_implied else ""
    if len(kernel.operands) != len(parameters):
        kernel.place.fail(
            f"{name} has {len(parameters)} parameters, but is given {len(kernel.operands)}{hint}"
        )
    variables = {variable.name: variable for variable in (*schema.arguments, *schema.outputs)}
    namesakes = {_folded(variable): variable for variable in variables}
    for operand, parameter in zip(kernel.operands, parameters, strict=True):
        if described := _mismatch(operand, parameter, variables):
            kernel.place.fail(f"{name}: {described} cannot be passed as {parameter}{hint}")
        namesake = namesakes.get(_folded(parameter.name), operand)
        if is_implied and namesake != operand:
            kernel.place.fail(
                f"{name}: {operand} would be passed as {parameter.name}, although the schema has "
                f"{namesake}: the order differs{hint}"
            )
    for output in schema.outputs:
        if output.name not in kernel.operands:
            kernel.place.fail(f"{name} is not given the output {output.name}")


def _parse_kernel(prototype: Value, fields: Mapping[str, Value], schema: Schema) -> Kernel:
    names = [variable.name for variable in (*schema.arguments, *schema.outputs)]
    operands: list[Operand] = list(names)
    if "args" in fields:
        operands = [parse_operand(element, names) for element in fields["args"].elements()]
    socs = fields["socs"].elements() if "socs" in fields else []
    with prototype.blamed():
        kernel = Kernel(
            parse_prototype(prototype.text()),
            tuple(operands),
            tuple(soc.choice("SoC", SOC_FAMILIES) for soc in socs),
            prototype.place,
        )
    _check_operands(kernel, schema, is_implied="args" not in fields)
    return kernel


def parse_kernels(entry: Mapping[str, Value], schema: Schema) -> tuple[Kernel, ...]:
    """`kernel` is one prototype, or a list from which the first for the SoC is taken."""
    if "kernel" not in entry:
        return ()
    if not entry["kernel"].is_list:
        return (_parse_kernel(entry["kernel"], entry, schema),)
    choices = (
        choice.fields(("prototype", "args", "socs"), required=["prototype"])
        for choice in entry["kernel"].elements()
    )
    return tuple(_parse_kernel(own["prototype"], {**entry, **own}, schema) for own in choices)
