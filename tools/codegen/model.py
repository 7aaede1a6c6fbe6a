"""An operator file, parsed and checked. docs/operator-yaml.md describes the keys."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from _torch_ascend_ops_boot import chips

from .prototype import Prototype
from .source import Place

FORMAT_VERSION = 1
# The version of torch_ascend_ops._operator that emitted modules are written against.
CONTRACT_VERSION = 1
SOC_FAMILIES = tuple(chips.FAMILIES)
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
DTYPES = (
    *("bool", "uint8", "int8", "int16", "int32", "int64", "uint16", "uint32", "uint64"),
    *("float8_e5m2", "float8_e4m3fn", "float16", "bfloat16", "float32", "float64"),
    *("complex32", "complex64", "complex128"),
)


@dataclass(frozen=True)
class Variable:
    """An argument or an output of the schema."""

    name: str
    # The schema's base type, such as Tensor or int.
    base: str
    is_list: bool = False
    is_optional: bool = False
    is_mutated: bool = False
    is_keyword_only: bool = False
    # As Python source.
    default: str | None = None
    # The 3 of bool[3].
    length: int | None = None

    @property
    def is_tensor(self) -> bool:
        return self.base == "Tensor" and not self.is_list

    @property
    def is_integer(self) -> bool:
        return self.base in ("int", "SymInt")

    @property
    def type_name(self) -> str:
        return self.base + "[]" * self.is_list + "?" * self.is_optional


@dataclass(frozen=True)
class Schema:
    text: str
    # With the overload, as in masked_fill_.Scalar.
    name: str
    arguments: tuple[Variable, ...]
    # Tensors that the operator allocates.
    outputs: tuple[Variable, ...]
    # The names of what it returns: outputs, and arguments that it wrote.
    returns: tuple[str, ...]
    # The arguments of an `out` variant that receive its results.
    destinations: tuple[Variable, ...]

    @functools.cached_property
    def variables(self) -> Mapping[str, Variable]:
        return {variable.name: variable for variable in (*self.arguments, *self.outputs)}

    @functools.cached_property
    def inputs(self) -> tuple[Variable, ...]:
        return tuple(argument for argument in self.arguments if argument not in self.destinations)

    @functools.cached_property
    def results(self) -> tuple[Variable, ...]:
        """The tensors whose shapes and dtypes the entry's rules decide."""
        return self.outputs + self.destinations

    @functools.cached_property
    def tensor_inputs(self) -> tuple[Variable, ...]:
        """Single tensors and lists alike."""
        return tuple(argument for argument in self.inputs if argument.base == "Tensor")

    @functools.cached_property
    def size_arguments(self) -> tuple[str, ...]:
        """The arguments that a pattern may use as sizes."""
        return tuple(a.name for a in self.arguments if a.type_name in ("int", "SymInt"))

    def model_for(self, result: Variable) -> Variable | None:
        """The input that a result without rules is like."""
        required = (tensor for tensor in self.tensor_inputs if not tensor.is_optional)
        return min(required, key=lambda tensor: tensor.is_list != result.is_list, default=None)


@dataclass(frozen=True)
class Dim:
    """`factor` times the named size, or `factor` alone."""

    factor: int
    name: str | None = None

    def __str__(self) -> str:
        if self.name is None:
            return str(self.factor)
        return self.name if self.factor == 1 else f"{self.factor}*{self.name}"


@dataclass(frozen=True)
class Pattern:
    """A shape such as `[..., 2*D]`. Every `...` of an entry stands for the same leading sizes."""

    has_batch: bool
    dims: tuple[Dim, ...]

    @property
    def size_names(self) -> list[str]:
        return ["..."] * self.has_batch + [dim.name for dim in self.dims if dim.name]

    def __str__(self) -> str:
        return f"[{', '.join(['...'] * self.has_batch + list(map(str, self.dims)))}]"


@dataclass(frozen=True)
class Like:
    """The shape or the dtype of another argument."""

    name: str

    def __str__(self) -> str:
        return f"as {self.name}"


@dataclass(frozen=True)
class BroadcastsTo:
    name: str

    def __str__(self) -> str:
        return f"broadcasts to {self.name}"


@dataclass(frozen=True)
class Broadcast:
    """An output's shape: that of these inputs, broadcast together."""

    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"{' and '.join(self.names)}, broadcast"


@dataclass(frozen=True)
class Constant:
    value: bool | int | float | str | tuple[bool | int | float, ...] | None


@dataclass(frozen=True)
class Attribute:
    """A tensor's `shape` or `dtype`."""

    tensor: str
    name: str

    def __str__(self) -> str:
        return f"{self.tensor}.{self.name}"


# A string is a variable's name.
Operand = str | Constant | Attribute


@dataclass(frozen=True)
class Reduce:
    """An output's shape: that of an input, less some dimensions."""

    name: str
    dim: Operand
    keepdim: Operand

    def __str__(self) -> str:
        dim = self.dim.value if isinstance(self.dim, Constant) else self.dim
        return f"{self.name}, reduced over {dim}"


ShapeRule = Pattern | Like | BroadcastsTo | Broadcast | Reduce
DtypeRule = Like | tuple[str, ...]


def describe_dtypes(rule: DtypeRule) -> str:
    return str(rule) if isinstance(rule, Like) else ", ".join(rule)


@dataclass(frozen=True)
class Function:
    """A Python function that an entry names."""

    module: str
    name: str
    place: Place


@dataclass(frozen=True)
class Kernel:
    prototype: Prototype
    operands: tuple[Operand, ...]
    # Empty for every SoC.
    socs: tuple[str, ...]
    # The positions of the operands that only receive results. Headers do not mark them reliably.
    results: tuple[int, ...]
    takes_strides: bool
    place: Place


@dataclass(frozen=True)
class Backward:
    # Another entry's name, or a function.
    call: str | Function
    # May include grad_<output> for each output that is differentiable.
    operands: tuple[Operand, ...]
    # For each result of the call, the input whose gradient it is, or None to drop it.
    gives: tuple[str | None, ...]
    place: Place


@dataclass(frozen=True)
class Entry:
    namespace: str
    schema: Schema
    # It replaces the npu kernel of an operator that exists already.
    is_override: bool
    doc: str
    kernels: tuple[Kernel, ...]
    shapes: Mapping[str, ShapeRule]
    dtypes: Mapping[str, DtypeRule]
    max_rank: int | None
    choices: Mapping[str, tuple[int | str, ...]]
    check: Function | None
    outputs: Function | None
    accepts: Function | None
    compose: Function | None
    backward: Backward | None
    place: Place

    @property
    def qualified_name(self) -> str:
        return f"{self.namespace}::{self.schema.name}"

    @property
    def differentiable_outputs(self) -> tuple[str, ...]:
        given = self.backward.operands if self.backward else ()
        return tuple(out.name for out in self.schema.outputs if f"grad_{out.name}" in given)

    @property
    def functions(self) -> tuple[Function, ...]:
        backward = self.backward.call if self.backward else None
        named = (self.check, self.outputs, self.accepts, self.compose, backward)
        return tuple(function for function in named if isinstance(function, Function))


@dataclass(frozen=True)
class OperatorFile:
    name: str
    namespace: str
    entries: tuple[Entry, ...]
