"""Reads a torch schema, with torchgen, into the model's terms."""

from __future__ import annotations

import ast
import keyword

from torchgen.model import Argument, BaseType, FunctionSchema, ListType, OptionalType, Type

from .model import Schema, Variable

# Schema types, and their Python annotations.
ANNOTATIONS = {
    "Tensor": "Tensor",
    "Scalar": "bool | int | float | complex",
    "int": "int",
    "SymInt": "int",
    "float": "float",
    "bool": "bool",
    "str": "str",
    "ScalarType": "torch.dtype",
    "Device": "torch.device",
}


def _variable(
    name: str, of_type: Type, argument: Argument | None = None, *, keyword_only: bool = False
) -> Variable:
    if keyword.iskeyword(name) or not name.isidentifier():
        raise ValueError(f"{name!r} cannot name an argument in Python")
    inner = of_type.elem if isinstance(of_type, OptionalType) else of_type
    element = inner.elem if isinstance(inner, ListType) else inner
    if not isinstance(element, BaseType) or element.name.name not in ANNOTATIONS:
        raise ValueError(f"{name} has type {of_type}; the types known are {', '.join(ANNOTATIONS)}")
    return Variable(
        name,
        element.name.name,
        is_list=isinstance(inner, ListType),
        is_optional=isinstance(of_type, OptionalType),
        is_mutated=bool(argument and argument.is_write),
        is_keyword_only=keyword_only,
        default=_python_default(argument) if argument else None,
    )


def _python_default(argument: Argument) -> str | None:
    if argument.default is None:
        return None
    try:
        value = ast.literal_eval(argument.default)
    except (ValueError, SyntaxError):
        raise ValueError(f"the default of {argument.name} must be a plain literal") from None
    return repr(tuple(value) if isinstance(value, list) else value)


def parse_schema(text: str) -> Schema:
    text = " ".join(text.split())
    try:
        schema = FunctionSchema.parse(text)
    except (AssertionError, RuntimeError, ValueError, IndexError) as error:
        raise ValueError(f"torch cannot read the schema: {error}") from None

    positional = schema.arguments.flat_positional
    arguments = tuple(
        _variable(argument.name, argument.type, argument, keyword_only=argument not in positional)
        for argument in schema.arguments.flat_all
    )
    outputs, returns = [], []
    aliases = schema.aliased_return_names()
    for index, (result, alias) in enumerate(zip(schema.returns, aliases, strict=True)):
        name = alias or result.name or ("out" if len(aliases) == 1 else f"out{index}")
        returns.append(name)
        if not alias:
            outputs.append(_variable(name, result.type))
            if outputs[-1].base != "Tensor":
                raise ValueError(f"an operator returns tensors, not {result.type}")

    names = [variable.name for variable in (*arguments, *outputs)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two arguments or outputs are named {repeated[0]}")
    return Schema(text, str(schema.name), arguments, tuple(outputs), tuple(returns))
