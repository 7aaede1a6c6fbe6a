"""Small pieces of Python source that the emitters share."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence

from .model import Constant, Entry, Function, Operand, Variable
from .schema import ANNOTATIONS

_WIDTH = 88


def quoted(text: str) -> str:
    """A string literal. All text from the YAML goes through here."""
    return json.dumps(text) if text.isascii() else repr(text)


def operand(value: Operand) -> str:
    if not isinstance(value, Constant):
        return value
    if isinstance(value.value, float) and not math.isfinite(value.value):
        return f'float("{value.value}")'
    return quoted(value.value) if isinstance(value.value, str) else repr(value.value)


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else line for line in lines]


def wrapped(opening: str, items: Sequence[str], closing: str = ")") -> list[str]:
    """One line if it fits, else one item to a line."""
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= _WIDTH:
        return [line]
    return [opening, *indented(f"{item}," for item in items), closing]


def conditional(keyword: str, terms: Sequence[str], body: Iterable[str]) -> list[str]:
    """`keyword` is "if" or "if not"; the terms must all hold."""
    if not terms:
        return list(body)
    joined = " and ".join(terms)
    if len(joined) <= _WIDTH:
        head = [f"if {joined}:" if keyword == "if" else f"if not ({joined}):"]
    else:
        head = [f"{keyword} (", *indented([terms[0], *(f"and {term}" for term in terms[1:])]), "):"]
    return [*head, *indented(body)]


def tuple_of(items: Sequence[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def identifier(entry: Entry) -> str:
    """The name of an entry's function in the generated module."""
    name = entry.schema.name.replace(".", "_")
    return f"{entry.namespace}_{name}" if entry.is_override else name


def module_alias(module: str) -> str:
    return f"_{module.rpartition('.')[2]}_module"


def reference(function: Function) -> str:
    return f"{module_alias(function.module)}.{function.name}"


def annotation(variable: Variable) -> str:
    text = ANNOTATIONS[variable.base]
    text = f"Sequence[{text}]" if variable.is_list else text
    return f"{text} | None" if variable.is_optional else text


def forwarded(entry: Entry) -> list[str]:
    """An entry's arguments, as a function of the same signature takes them."""
    return [
        f"{argument.name}={argument.name}" if argument.is_keyword_only else argument.name
        for argument in entry.schema.arguments
    ]


def result_annotation(entry: Entry) -> str:
    variables = {v.name: v for v in (*entry.schema.arguments, *entry.schema.outputs)}
    parts = [annotation(variables[name]) for name in entry.schema.returns]
    if len(parts) > 1:
        return f"tuple[{', '.join(parts)}]"
    return parts[0] if parts else "None"


def definition(name: str, entry: Entry, returns: str, body: Iterable[str]) -> list[str]:
    """A function with the entry's signature. It repeats the defaults, which the dispatcher drops."""
    parameters: list[str] = []
    for argument in entry.schema.arguments:
        if argument.is_keyword_only and "*" not in parameters:
            parameters.append("*")
        default = "" if argument.default is None else f" = {argument.default}"
        parameters.append(f"{argument.name}: {annotation(argument)}{default}")
    return [*wrapped(f"def {name}(", parameters, f") -> {returns}:"), *indented(body)]
