"""Asks torch about the operators that it already has.

Only files that name such operators come here, so torch is imported no sooner than that.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .model import Schema, Variable

# What torch's own schemas call these types.
_ALIKE = {"SymInt": "int", "ScalarType": "int", "Scalar": "number"}


def overloads_of(packet: str) -> dict[str, Any]:
    """Torch's schemas of `namespace::name`, by their names with the overload."""
    import torch

    schemas = torch._C._jit_get_schemas_for_operator(packet)
    named = {f"{packet}.{s.overload_name}".removesuffix("."): s for s in schemas}
    return {name: schema for name, schema in named.items() if torch._C._dispatch_has_kernel(name)}


def find_schema(name: str) -> Any:
    return overloads_of(name.partition(".")[0]).get(name)


def _takes(theirs: Any, arguments: Sequence[Variable]) -> bool:
    def spelled(argument: Variable) -> str:
        text = _ALIKE.get(argument.base, argument.base)
        text = f"List[{text}]" if argument.is_list else text
        return f"Optional[{text}]" if argument.is_optional else text

    types = [str(argument.type).replace("SymInt", "int") for argument in theirs.arguments]
    return types == list(map(spelled, arguments))


def functional_form(packet: str, inputs: Sequence[Variable]) -> str | None:
    """The overload that takes these arguments and writes none."""
    overloads = overloads_of(packet).items()
    return next((n for n, s in overloads if not s.is_mutable and _takes(s, inputs)), None)


def count_results(name: str, inputs: Sequence[Variable]) -> int:
    if not (schema := find_schema(name)):
        raise ValueError(f"torch has no operator {name}")
    if schema.is_mutable or not _takes(schema, inputs):
        raise ValueError(f"`meta` needs a functional form with the entry's inputs, not {schema}")
    return len(schema.returns)


def check_replaceable(name: str, ours: Schema) -> None:
    if not (theirs := find_schema(name)):
        raise ValueError(f"there is no operator {name} to replace")
    keywords = [argument.name for argument in theirs.arguments if argument.kwarg_only]
    if (
        not _takes(theirs, ours.arguments)
        or keywords != [argument.name for argument in ours.arguments if argument.is_keyword_only]
        or len(theirs.returns) != len(ours.returns)
    ):
        raise ValueError(f"the operator to replace has another schema: {theirs}")
