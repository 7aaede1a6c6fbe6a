"""Draws the arguments of a call from an entry's schema, shapes, dtypes and choices."""

from __future__ import annotations

import ast
import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from hypothesis import strategies as st
from torch import Tensor

from .._codegen.model import (
    Broadcast,
    BroadcastsTo,
    DtypeRule,
    Expression,
    Like,
    Pattern,
    Reduce,
    Variable,
)
from .._codegen.source import did_you_mean
from .._common.tensors import map_value, tensors_in
from ._subject import Subject, evaluate, find_subject, split
from ._tensors import Case, draw_layout, draw_values

Strategy = st.SearchStrategy[Any]
# A strategy, or a function that makes one from the arguments drawn so far.
Given = Strategy | Callable[[Case], Strategy]

_DIMENSION_NAMES = ("dim", "dims", "axis", "axes")
# Hypothesis shrinks towards the first. The last two leave a remainder in vector loops.
_SIZES = (1, 2, 3, 4, 0, 7, 17, 33)
_PLAIN_SIZES = (2, 3, 4, 1)
_MAX_BATCH_ELEMENTS = 128
# Those of a known kernel's dtypes that a reference on the CPU can compute with.
_COMPUTABLE = (
    *("bool", "uint8", "int8", "int16", "int32", "int64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
)


@dataclass(frozen=True)
class Options:
    arguments: Mapping[str, Given]
    dtypes: Mapping[str, Sequence[torch.dtype]]
    adjust: Callable[[Case], Case] | None
    special_values: bool
    # No empty or 0-dim tensors, for checks that can afford only a few cases.
    is_plain: bool = False


class _Drawing:
    def __init__(self, draw: st.DrawFn, subject: Subject, options: Options) -> None:
        self._draw, self._subject, self._options = draw, subject, options
        self._entry, self._schema = subject.entry, subject.entry.schema
        self._case: Case = {}
        self._sizes: dict[str, Any] = {}
        # The sizes of each member, for the lists that have patterns.
        self._members: list[dict[str, Any]] = []
        self._seed = draw(st.integers(0, 2**16)) << 8
        required = [tensor for tensor in self._schema.tensor_inputs if not tensor.is_optional]
        self._first = required[0] if required else None
        self._pending: set[str] = set()

    def _size(self) -> int:
        return self._draw(st.sampled_from(_PLAIN_SIZES if self._options.is_plain else _SIZES))

    def _free_shape(self, other_dims: int = 0, tensor: str | None = None) -> list[int]:
        limit = 8 if self._entry.max_rank is None else self._entry.max_rank
        ranks = [1, 2] if self._options.is_plain else [1, 2, 0, 3, 4, limit]
        if tensor and self._entry.max_rank is None and (known := self._subject.known_limits):
            allowed = known.ranks(tensor)
            ranks = [rank for rank in ranks if rank in allowed] or [min(allowed)]
        rank = max(min(self._draw(st.sampled_from(ranks)), limit - other_dims), 0)
        shape = [self._size() for _ in range(rank)]
        while math.prod(filter(None, shape)) > _MAX_BATCH_ELEMENTS:
            shape[shape.index(max(shape))] //= 2
        return shape

    def _shrunk_for_broadcast(self, shape: Sequence[int]) -> list[int]:
        kept = shape[self._draw(st.integers(0, len(shape))) :]
        return [self._draw(st.sampled_from((size, size, 1))) for size in kept]

    def _pattern_shape(self, pattern: Pattern) -> list[int]:
        if pattern.has_batch and "..." not in self._sizes:
            patterns = (rule for rule in self._entry.shapes.values() if isinstance(rule, Pattern))
            self._sizes["..."] = self._free_shape(max(len(p.dims) for p in patterns if p.has_batch))
        for dim in pattern.dims:
            if dim.name and dim.name not in self._sizes:
                is_argument = dim.name in self._schema.size_arguments
                self._sizes[dim.name] = self._value(dim.name) if is_argument else self._size()
        dims = [dim.factor * (self._sizes[dim.name] if dim.name else 1) for dim in pattern.dims]
        return [*(self._sizes["..."] if pattern.has_batch else ()), *dims]

    @contextlib.contextmanager
    def _as_member(self, index: int) -> Iterator[None]:
        """The sizes that only lists have are this member's for a while."""
        self._members += [{} for _ in range(index + 1 - len(self._members))]
        self._sizes |= self._members[index]
        yield
        own = self._entry.member_sizes & self._sizes.keys()
        self._members[index] = {name: self._sizes.pop(name) for name in own}

    def _member_shapes(self, pattern: Pattern) -> list[Sequence[int]]:
        shapes: list[Sequence[int]] = []
        for index in range(len(self._members) or self._draw(st.integers(1, 3))):
            with self._as_member(index):
                shapes.append(self._pattern_shape(pattern))
        return shapes

    def _evaluated(self, rule: Expression) -> Any:
        names = (read if isinstance(read, str) else read.tensor for read in rule.reads)
        return evaluate(rule, {name: self._value(name) for name in names})

    def _can_evaluate(self, rule: Expression) -> bool:
        """Not one that reads the tensor which is being drawn, or an `out` tensor."""
        names = {read if isinstance(read, str) else read.tensor for read in rule.reads}
        return names <= {argument.name for argument in self._schema.inputs} - self._pending

    def _bind_sizes(self, name: str, tensor: Tensor) -> None:
        """So that other tensors fit one that the user's strategy made."""
        pattern = self._entry.shapes.get(name)
        if isinstance(pattern, Pattern) and tensor.dim() >= len(pattern.dims):
            leading = tensor.dim() - len(pattern.dims)
            if pattern.has_batch:
                self._sizes.setdefault("...", list(tensor.shape[:leading]))
            for dim, size in zip(pattern.dims, tensor.shape[leading:], strict=True):
                if dim.name:
                    self._sizes.setdefault(dim.name, size // dim.factor)

    def _follows_first(self, tensor: Variable) -> bool:
        """A tensor with no rule is like the first, unless that one waits for it."""
        return bool(self._first and self._first.name not in (tensor.name, *self._pending))

    def _shapes(self, tensor: Variable) -> list[Sequence[int]]:
        """One shape for each tensor of the argument."""
        rule, rules = self._entry.shapes.get(tensor.name), self._entry.shapes.values()
        if isinstance(rule, Pattern):
            return self._member_shapes(rule) if tensor.is_list else [self._pattern_shape(rule)]
        if isinstance(rule, Expression) and self._can_evaluate(rule):
            return [self._evaluated(rule)]
        if isinstance(rule, BroadcastsTo):
            return [self._shrunk_for_broadcast(self._value(rule.name).shape)]
        if isinstance(rule, Like):
            return [model.shape for model in tensors_in(self._value(rule.name))]
        if any(isinstance(other, Broadcast) and tensor.name in other.names for other in rules):
            if "*" not in self._sizes:
                self._sizes["*"] = self._free_shape()
            return [self._shrunk_for_broadcast(self._sizes["*"])]
        if self._first and self._follows_first(tensor) and self._first.is_list == tensor.is_list:
            return [model.shape for model in tensors_in(self._value(self._first.name))]
        count = self._draw(st.integers(1, 3)) if tensor.is_list else 1
        return [self._free_shape(tensor=tensor.name) for _ in range(count)]

    def _known_dtypes(self, tensor: Variable) -> DtypeRule | None:
        limits = self._subject.known_limits
        known = limits.dtypes(tensor.name) if limits else None
        if isinstance(known, str):
            return None if known in self._pending else Like(known)
        return tuple(name for name in _COMPUTABLE if name in (known or ())) or None

    def _dtype(self, tensor: Variable) -> torch.dtype:
        rule = self._entry.dtypes.get(tensor.name) or self._known_dtypes(tensor)
        if tensor.name in self._options.dtypes:
            return self._draw(st.sampled_from(self._options.dtypes[tensor.name]))
        if isinstance(rule, tuple):
            # Failures shrink towards float32, in which they are easiest to read.
            ordered = sorted(rule, key=lambda name: name != "float32")
            return getattr(torch, self._draw(st.sampled_from(ordered)))
        if isinstance(rule, Expression) and self._can_evaluate(rule):
            return self._evaluated(rule)
        source = self._value(rule.name) if isinstance(rule, Like) else None
        if source is None and self._first and self._follows_first(tensor):
            source = self._value(self._first.name)
        return next((t.dtype for t in tensors_in(source)), None) or source or torch.float32

    def _tensors(self, shapes: Sequence[Sequence[int]], dtype: torch.dtype) -> list[Tensor]:
        special = self._options.special_values and self._draw(st.booleans())
        seeds = range(self._seed, self._seed + len(shapes))
        self._seed += len(shapes)
        return [
            draw_values(self._draw, shape, dtype, seed=seed, special=special)
            for shape, seed in zip(shapes, seeds, strict=True)
        ]

    def _reduced_by(self, name: str) -> str | None:
        rules = self._entry.shapes.values()
        return next((r.name for r in rules if isinstance(r, Reduce) and r.dim == name), None)

    def _dimensions(self, argument: Variable, tensor: str) -> Strategy:
        rank = max(tensors_in(self._value(tensor))[0].dim(), 1)
        dim = st.integers(-rank, rank - 1)
        if not argument.is_list:
            return dim
        length = argument.length or 0
        low, high = (length, length) if 2 <= length <= rank else (1, rank)
        return st.lists(dim, min_size=low, max_size=high, unique_by=lambda each: each % rank)

    def _element(self, argument: Variable) -> Strategy:
        first = tensors_in(self._value(self._first.name)) if self._first else []
        dtype = first[0].dtype if first else torch.float32
        if argument.base == "Scalar":
            whole = st.booleans() if dtype is torch.bool else st.integers(0, 4)
            return st.floats(-4, 4, width=16) | whole if dtype.is_floating_point else whole
        if argument.base == "str":
            raise ValueError(f"{argument.name} needs `choices` in the entry, or `arguments` here")
        return {
            "float": st.floats(0.25, 2, width=16),
            "ScalarType": st.sampled_from((dtype, torch.float32)),
            "Device": st.just(torch.device("npu")),
        }[argument.base]

    def _strategy(self, argument: Variable) -> Strategy:
        if argument.name in self._entry.choices:
            return st.sampled_from(self._entry.choices[argument.name])
        if argument.is_integer and self._first:
            tensor = self._reduced_by(argument.name)
            if tensor or argument.name in _DIMENSION_NAMES:
                return self._dimensions(argument, tensor or self._first.name)
        default = ast.literal_eval(argument.default or "None")
        usual = (
            [st.just(list(default) if argument.is_list else default)] if default is not None else []
        )
        # Nothing says what else a mode or a name may be.
        if usual and (argument.is_integer or argument.base == "str"):
            return usual[0]
        if argument.base == "bool":
            element: Strategy = st.booleans()
        else:
            element = st.integers(1, 3) if argument.is_integer else self._element(argument)
        if argument.is_list:
            length = argument.length or len(default or ())
            if not length and self._first and self._first.is_list:
                length = len(self._value(self._first.name))
            element = st.lists(element, min_size=length or 1, max_size=length or 3)
        return st.one_of(*usual, element)

    def _new_value(self, argument: Variable) -> Any:
        if (given := self._options.arguments.get(argument.name)) is not None:
            strategy = given if isinstance(given, st.SearchStrategy) else given(dict(self._case))
            value = self._draw(strategy)
            if isinstance(value, Tensor):
                self._bind_sizes(argument.name, value)
            elif isinstance(self._entry.shapes.get(argument.name), Pattern):
                for index, member in enumerate(tensors_in(value)):
                    with self._as_member(index):
                        self._bind_sizes(argument.name, member)
            return value
        if argument.is_optional and self._draw(st.booleans()):
            return None
        if argument.base != "Tensor":
            return self._draw(self._strategy(argument))
        tensors = self._tensors(self._shapes(argument), self._dtype(argument))
        return tensors if argument.is_list else tensors[0]

    def _value(self, name: str) -> Any:
        if name not in self._case:
            self._pending.add(name)
            self._case[name] = self._new_value(self._schema.variables[name])
            self._pending.remove(name)
        return self._case[name]

    def _add_destinations(self, case: Case) -> None:
        """An `out` variant's tensors, sized by the operator's own rule."""
        destinations = self._schema.destinations
        if self._entry.outputs:
            args, kwargs = split(self._schema.inputs, case)
            made = self._subject.function(self._entry.outputs)(*args, **kwargs)
            models = list(made) if len(destinations) > 1 else [made]
        else:
            empty: Case = {}
            for out in destinations:
                rule = self._entry.dtypes.get(out.name)
                # On the case itself, since `adjust` may have changed what was drawn.
                if isinstance(rule, Expression) and self._can_evaluate(rule):
                    dtype = evaluate(rule, case)
                else:
                    dtype = self._dtype(out)
                nothing = torch.empty(0, dtype=dtype, device="cpu")
                model = self._schema.model_for(out)
                empty[out.name] = (
                    [nothing.clone() for _ in case[model.name]]
                    if out.is_list and model
                    else nothing
                )
            sized = self._subject.fake_results(case | empty)
            models = [sized[out.name] for out in destinations]
        for out, like in zip(destinations, models, strict=True):
            case[out.name] = map_value(lambda t: self._tensors([t.shape], t.dtype)[0], like)

    def case(self) -> Case:
        given, inputs = self._options.arguments, self._schema.inputs
        # What a function is to see comes before it; what others must fit comes before them.
        early = [name for name in given if isinstance(given[name], st.SearchStrategy)]
        for name in (*early, *(a.name for a in inputs if a.name not in given), *given):
            self._value(name)
        case = {argument.name: self._case[argument.name] for argument in inputs}
        case = self._options.adjust(case) if self._options.adjust else case
        if self._schema.destinations:
            self._add_destinations(case)
        return {name: self._laid_out(name, value) for name, value in case.items()}

    def _laid_out(self, name: str, value: Any) -> Any:
        traits = {
            "is_written": self._schema.variables[name].is_mutated,
            # Repeated values would be ties, or break what the user arranged.
            "keeps_values": self._options.is_plain
            or bool(self._options.adjust)
            or name in self._options.arguments,
        }
        return map_value(lambda tensor: draw_layout(self._draw, tensor, **traits), value)


def strategy_for(subject: Subject, options: Options) -> st.SearchStrategy[Case]:
    known = [argument.name for argument in subject.entry.schema.inputs]
    for name in (*options.arguments, *options.dtypes):
        if name not in known:
            raise ValueError(f"{name!r} is not an input; {did_you_mean(name, known)}")
    return st.composite(lambda draw: _Drawing(draw, subject, options).case())()


def cases(
    operator: Any,
    *,
    arguments: Mapping[str, Given] | None = None,
    dtypes: Mapping[str, Sequence[torch.dtype]] | None = None,
    adjust: Callable[[Case], Case] | None = None,
    special_values: bool = True,
) -> st.SearchStrategy[Case]:
    """A hypothesis strategy for an operator's arguments: a dict by name, with tensors on the CPU.

    Args:
        operator: a `torch.ops` operator, its qualified name, or a generated module's function.
        arguments: for some arguments, a strategy, or a function that makes one from those drawn.
        dtypes: for some tensors, the dtypes to draw in place of the entry's.
        adjust: returns a drawn case made valid, as when a tensor must be positive.
        special_values: whether to plant NaN, infinities, zeros and integers' extremes.
    """
    options = Options(arguments or {}, dtypes or {}, adjust, special_values)
    return strategy_for(find_subject(operator), options)
