"""Reads an operator file into the model."""

from __future__ import annotations

import keyword
from collections.abc import Mapping
from pathlib import Path

from .model import FORMAT_VERSION, Backward, Entry, Function, OperatorFile, Schema
from .parse_kernels import parse_kernels, parse_operand
from .parse_rules import parse_dtypes, parse_shapes
from .schema import parse_schema
from .source import Value, did_you_mean, read_yaml

_FILE_KEYS = ("version", "namespace", "operators")
_ENTRY_KEYS = (
    *("func", "doc", "kernel", "args", "socs", "shapes", "dtypes", "max_rank"),
    *("check", "outputs", "accepts", "compose", "backward"),
)
_BACKWARD_KEYS = ("call", "args", "gives")


def _is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


def _parse_function(value: Value) -> Function:
    module, _, name = value.text().partition(":")
    if not all(map(_is_name, [*module.split("."), name])):
        value.fail(f"expected a Python function as module:name, not {value.text()!r}")
    return Function(module, name, value.place)


def _optional_function(fields: Mapping[str, Value], key: str) -> Function | None:
    return _parse_function(fields[key]) if key in fields else None


def _parse_backward(value: Value, schema: Schema) -> Backward:
    fields = value.fields(_BACKWARD_KEYS, required=_BACKWARD_KEYS)
    names = [variable.name for variable in (*schema.arguments, *schema.outputs)]
    names += [f"grad_{output.name}" for output in schema.outputs]
    inputs = [argument.name for argument in schema.arguments if argument.base == "Tensor"]
    call = fields["call"]
    return Backward(
        _parse_function(call) if ":" in call.text() else call.text(),
        tuple(parse_operand(operand, names) for operand in fields["args"].elements()),
        tuple(name.choice("input tensor", inputs) for name in fields["gives"].elements()),
    )


def _parse_entry(value: Value, own_namespace: str) -> Entry:
    fields = value.fields(_ENTRY_KEYS, required=["func"])
    head, bracket, rest = fields["func"].text().partition("(")
    namespace, _, name = head.rpartition("::")
    if namespace and not _is_name(namespace):
        fields["func"].fail(f"{namespace!r} cannot name a namespace")
    with fields["func"].blamed():
        schema = parse_schema(name + bracket + rest)
    entry = Entry(
        namespace=namespace or own_namespace,
        schema=schema,
        is_override=namespace not in ("", own_namespace),
        doc=fields["doc"].text().strip() if "doc" in fields else "",
        kernels=parse_kernels(fields, schema),
        shapes=parse_shapes(fields.get("shapes"), schema),
        dtypes=parse_dtypes(fields.get("dtypes"), schema),
        max_rank=fields["max_rank"].integer() if "max_rank" in fields else None,
        check=_optional_function(fields, "check"),
        outputs=_optional_function(fields, "outputs"),
        accepts=_optional_function(fields, "accepts"),
        compose=_optional_function(fields, "compose"),
        backward=_parse_backward(fields["backward"], schema) if "backward" in fields else None,
        place=value.place,
    )
    _check_entry(entry)
    return entry


def _check_entry(entry: Entry) -> None:
    if not entry.kernels and not entry.compose:
        entry.place.fail("an entry needs a `kernel`, or a `compose` function")
    if entry.accepts and not (entry.kernels and entry.compose):
        entry.place.fail("`accepts` chooses between `kernel` and `compose`, so it needs both")
    if entry.is_override and entry.backward:
        entry.place.fail("an override keeps the gradient of the operator that it replaces")
    has_model = any(not tensor.is_optional for tensor in entry.tensor_inputs)
    by_rules = has_model and all(output.is_tensor for output in entry.schema.outputs)
    if entry.schema.outputs and not entry.outputs and not by_rules:
        entry.place.fail("these outputs need an `outputs` function to allocate them")


def _check_references(entries: tuple[Entry, ...]) -> None:
    by_name: dict[str, Entry] = {}
    for entry in entries:
        first = by_name.setdefault(entry.qualified_name, entry)
        if first is not entry:
            entry.place.fail(
                f"{entry.qualified_name} is declared already, on line {first.place.line}"
            )
    own = {entry.schema.name: entry for entry in entries if not entry.is_override}
    for entry in entries:
        backward = entry.backward
        if not backward or not isinstance(backward.call, str):
            continue
        if backward.call not in own:
            entry.place.fail(
                f"no entry is named {backward.call}; {did_you_mean(backward.call, own)}"
            )
        schema = own[backward.call].schema
        if (len(schema.arguments), len(schema.returns)) != (
            len(backward.operands),
            len(backward.gives),
        ):
            entry.place.fail(f"the backward's `args` and `gives` do not match {schema.text}")


def parse_file(path: Path) -> OperatorFile:
    fields = read_yaml(path).fields(_FILE_KEYS, required=_FILE_KEYS)
    if not 1 <= fields["version"].integer() <= FORMAT_VERSION:
        fields["version"].fail(f"this release reads format versions up to {FORMAT_VERSION}")
    namespace = fields["namespace"].text()
    if not _is_name(namespace):
        fields["namespace"].fail(f"{namespace!r} cannot name a namespace")
    entries = tuple(_parse_entry(entry, namespace) for entry in fields["operators"].elements())
    _check_references(entries)
    return OperatorFile(path.name, namespace, entries)
