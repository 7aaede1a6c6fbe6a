"""Emits an entry's checks and its output rule, which serve the real and the fake kernel alike."""

from __future__ import annotations

from collections.abc import Collection

from . import pysource as py
from .model import (
    Broadcast,
    BroadcastsTo,
    Dim,
    DtypeRule,
    Entry,
    Like,
    Pattern,
    ShapeRule,
    Variable,
)
from .parse_rules import integer_arguments, sizes_named_by


def _size(entry: Entry, name: str) -> str:
    if name in integer_arguments(entry.schema):
        return name
    return "batch_sizes" if name == "..." else f"size_{name}"


def _dim(entry: Entry, dim: Dim) -> str:
    if dim.name is None:
        return str(dim.factor)
    return _size(entry, dim.name) if dim.factor == 1 else f"{dim.factor} * {_size(entry, dim.name)}"


def _shape(entry: Entry, rule: ShapeRule) -> str:
    if isinstance(rule, Pattern):
        batch = ["*batch_sizes"] * rule.has_batch
        return py.tuple_of(batch + [_dim(entry, dim) for dim in rule.dims])
    if isinstance(rule, Broadcast):
        return f"_support.broadcast_shape({', '.join(rule.names)})"
    return f"{rule.name}.shape"


def _patterns(entry: Entry) -> list[tuple[Variable, Pattern]]:
    rules = ((tensor, entry.shapes.get(tensor.name)) for tensor in entry.tensor_inputs)
    return [(t, rule) for t, rule in rules if isinstance(rule, Pattern) and not t.is_optional]


def _bindings(entry: Entry, wanted: Collection[str]) -> list[str]:
    """Read each wanted size from the first input that has it."""
    sources: dict[str, str] = {}
    for tensor, pattern in _patterns(entry):
        rank = len(pattern.dims)
        if pattern.has_batch:
            sources.setdefault("...", f"{tensor.name}.shape[:{-rank or ''}]")
        for index, dim in enumerate(pattern.dims, start=-rank):
            if dim.name and dim.name not in integer_arguments(entry.schema):
                division = "" if dim.factor == 1 else f" // {dim.factor}"
                sources.setdefault(dim.name, f"{tensor.name}.shape[{index}]{division}")
    return [
        f"{_size(entry, name)} = {source}" for name, source in sources.items() if name in wanted
    ]


def _sizes_used(entry: Entry, tensors: Collection[Variable]) -> set[str]:
    rules = (entry.shapes.get(tensor.name) for tensor in tensors)
    return {size for rule in rules if isinstance(rule, Pattern) for size in sizes_named_by(rule)}


def _shape_checks(entry: Entry) -> list[str]:
    def about(tensor: Variable) -> list[str]:
        return [py.quoted(entry.qualified_name), py.quoted(tensor.name), tensor.name]

    lines = []
    for tensor, pattern in _patterns(entry):
        wrong_rank = f"{tensor.name}.dim() {'<' if pattern.has_batch else '!='} {len(pattern.dims)}"
        complaint = py.wrapped("_support.wrong_shape(", [*about(tensor), py.quoted(str(pattern))])
        lines += py.conditional("if", [wrong_rank], complaint)
    lines += _bindings(entry, _sizes_used(entry, entry.tensor_inputs))
    for tensor in entry.tensor_inputs:
        rule = entry.shapes.get(tensor.name)
        if rule is None or (rule == Pattern(has_batch=False, dims=()) and not tensor.is_optional):
            continue
        shape = _shape(entry, rule)
        if isinstance(rule, BroadcastsTo):
            complaint = py.wrapped("_support.require_broadcasts_to(", [*about(tensor), shape])
        else:
            complaint = py.wrapped(
                "_support.wrong_shape(", [*about(tensor), py.quoted(str(rule)), shape]
            )
        present = [f"{tensor.name} is not None"] * tensor.is_optional
        lines += py.conditional("if", [*present, f"{tensor.name}.shape != {shape}"], complaint)
    return lines


def _dtype(entry: Entry, rule: DtypeRule) -> str:
    if not isinstance(rule, Like):
        return f"torch.{rule[0]}"
    is_tensor = any(tensor.name == rule.name for tensor in entry.tensor_inputs)
    return f"{rule.name}.dtype" if is_tensor else rule.name


def dtype_sets(entry: Entry) -> dict[str, tuple[str, ...]]:
    """The module constants that `kernel_limits` refers to."""
    return {
        _set_name(entry, name): rule
        for name, rule in entry.dtypes.items()
        if not isinstance(rule, Like) and len(rule) > 1
    }


def _set_name(entry: Entry, tensor: str) -> str:
    return f"_{py.identifier(entry)}_{tensor}_dtypes"


def kernel_limits(entry: Entry) -> list[str]:
    """The conditions under which the kernel takes the tensors."""
    terms = []
    for tensor in entry.tensor_inputs:
        own, rule = [], entry.dtypes.get(tensor.name)
        if _set_name(entry, tensor.name) in dtype_sets(entry):
            own.append(f"{tensor.name}.dtype in {_set_name(entry, tensor.name)}")
        elif rule:
            own.append(f"{tensor.name}.dtype is {_dtype(entry, rule)}")
        # A shape rule bounds the rank by another tensor's, or fixes it.
        shape = entry.shapes.get(tensor.name)
        is_free = shape is None or (isinstance(shape, Pattern) and shape.has_batch)
        if entry.max_rank is not None and is_free:
            own.append(f"{tensor.name}.dim() <= {entry.max_rank}")
        terms += (
            [f"({tensor.name} is None or {term})" for term in own] if tensor.is_optional else own
        )
    return terms


def describe_dtypes(rule: DtypeRule) -> str:
    return str(rule) if isinstance(rule, Like) else ", ".join(rule)


def _refusal(entry: Entry) -> list[str]:
    tensors = [tensor.name for tensor in entry.tensor_inputs]
    limits = [
        f"{name}: {describe_dtypes(entry.dtypes[name])}" for name in tensors if name in entry.dtypes
    ]
    limits += [] if entry.max_rank is None else [f"rank up to {entry.max_rank}"]
    described = [py.quoted(entry.qualified_name), py.quoted("; ".join(limits))]
    return py.wrapped("_support.refuse(", described + [f"{name}={name}" for name in tensors])


def check_body(entry: Entry) -> list[str]:
    """Raises for arguments that the operator does not take. Empty if there is nothing to check."""
    lines = py.wrapped(f"{py.reference(entry.check)}(", py.forwarded(entry)) if entry.check else []
    lines += _shape_checks(entry)
    if not (entry.kernels and entry.compose) and (limits := kernel_limits(entry)):
        lines += py.conditional("if not", limits, _refusal(entry))
    return lines


def outputs_body(entry: Entry) -> list[str]:
    """Allocates the outputs. Without a rule, an output is like the first tensor."""
    if entry.outputs:
        return py.wrapped(f"return {py.reference(entry.outputs)}(", py.forwarded(entry))
    first = next(tensor.name for tensor in entry.tensor_inputs if not tensor.is_optional)
    lines = _bindings(entry, _sizes_used(entry, entry.schema.outputs))
    for output in entry.schema.outputs:
        shape = _shape(entry, entry.shapes.get(output.name, Like(first)))
        dtype = _dtype(entry, entry.dtypes.get(output.name, Like(first)))
        lines += py.wrapped(f"{output.name} = {first}.new_empty(", [shape, f"dtype={dtype}"])
    return [*lines, f"return {', '.join(output.name for output in entry.schema.outputs)}"]
