"""Reads an operator file into the model."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .model import FORMAT_VERSION, Entry, Function, OperatorFile
from .parse_backward import check_backward, parse_backward
from .parse_functions import parse_function
from .parse_kernels import KERNEL_OPTIONS, parse_kernels
from .parse_rules import parse_choices, parse_dtypes, parse_shapes
from .schema import is_name, parse_schema
from .source import Value, read_yaml

FILE_KEYS = ("version", "namespace", "operators")
ENTRY_KEYS = (
    *("func", "doc", "kernel", *KERNEL_OPTIONS, "shapes", "dtypes", "max_rank", "choices"),
    *("check", "outputs", "accepts", "compose", "backward"),
)
_RESERVED_NAMESPACES = (
    *("aten", "prim", "prims", "npu", "torchvision", "torch_ascend_ops"),
    # Attributes of torch.ops.
    *("higher_order", "import_module", "load_library", "loaded_libraries"),
)


def _optional_function(fields: Mapping[str, Value], key: str) -> Function | None:
    return parse_function(fields[key]) if key in fields else None


def _parse_entry(value: Value, own_namespace: str, *, is_native: bool) -> Entry:
    fields = value.fields(ENTRY_KEYS, required=["func"])
    head, bracket, rest = fields["func"].text().strip().partition("(")
    namespace, _, name = head.rpartition("::")
    is_override = namespace not in ("", own_namespace)
    if is_override and not (is_native and is_name(namespace)):
        fields["func"].fail(f"this file's operators go in {own_namespace}, not in {namespace!r}")
    with fields["func"].blamed():
        schema = parse_schema(name + bracket + rest, is_override=is_override)
    entry = Entry(
        namespace=namespace or own_namespace,
        schema=schema,
        is_override=is_override,
        doc=fields["doc"].text().strip() if "doc" in fields else "",
        kernels=parse_kernels(fields, schema),
        shapes=parse_shapes(fields.get("shapes"), schema),
        dtypes=parse_dtypes(fields.get("dtypes"), schema),
        max_rank=fields["max_rank"].integer() if "max_rank" in fields else None,
        choices=parse_choices(fields.get("choices"), schema),
        check=_optional_function(fields, "check"),
        outputs=_optional_function(fields, "outputs"),
        accepts=_optional_function(fields, "accepts"),
        compose=_optional_function(fields, "compose"),
        backward=parse_backward(fields["backward"], schema) if "backward" in fields else None,
        place=value.place,
    )
    _check_entry(entry)
    return entry


def _check_entry(entry: Entry) -> None:
    schema = entry.schema
    if not entry.kernels and not entry.compose:
        entry.place.fail("an entry needs a `kernel`, or a `compose` function")
    if entry.accepts and not (entry.kernels and entry.compose):
        entry.place.fail("`accepts` chooses between `kernel` and `compose`, so it needs both")
    if entry.is_override and entry.backward:
        entry.place.fail("an override keeps the gradient of the operator that it replaces")
    if entry.outputs and not schema.results:
        entry.outputs.place.fail("the schema has no outputs for this function to allocate")
    for result in () if entry.outputs else schema.results:
        model = schema.model_for(result)
        has_rule = model and (model.is_list == result.is_list or result.name in entry.shapes)
        if result.is_optional or not has_rule:
            entry.place.fail(f"no rule can size {result.name}, so it needs an `outputs` function")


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
        check_backward(entry, own)


def _check_version(root: Value) -> None:
    """First, so that a newer file is not blamed for keys that this release does not know."""
    for key, node in root.node.value if root.is_mapping else ():
        version = Value(node, root.file)
        if key.value == "version" and not 1 <= version.integer() <= FORMAT_VERSION:
            version.fail(f"this release reads format versions 1 to {FORMAT_VERSION}")


def parse_file(path: Path, *, is_native: bool = False) -> OperatorFile:
    """Only the native file, this package's own, may replace the kernels of other namespaces."""
    root = read_yaml(path)
    _check_version(root)
    fields = root.fields(FILE_KEYS, required=FILE_KEYS)
    namespace = fields["namespace"].text()
    if not is_name(namespace) or namespace.startswith("_"):
        fields["namespace"].fail(f"{namespace!r} cannot name a namespace")
    if namespace in _RESERVED_NAMESPACES and not is_native:
        fields["namespace"].fail(f"the namespace {namespace} is taken; choose one of your own")
    entries = tuple(
        _parse_entry(entry, namespace, is_native=is_native)
        for entry in fields["operators"].elements()
    )
    _check_references(entries)
    return OperatorFile(path.name, namespace, entries)
