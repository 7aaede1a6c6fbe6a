"""An operator file, parsed and checked. docs/operator-yaml.md describes the keys."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from .prototype import Prototype
from .source import Place

FORMAT_VERSION = 1
SOC_FAMILIES = ("Ascend910A", "Ascend910B", "Ascend910_93", "Ascend950", "Ascend310P", "Ascend310B")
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

    @property
    def is_tensor(self) -> bool:
        return self.base == "Tensor" and not self.is_list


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


ShapeRule = Pattern | Like | BroadcastsTo | Broadcast
DtypeRule = Like | tuple[str, ...]


@dataclass(frozen=True)
class Function:
    """A Python function that an entry names."""

    module: str
    name: str
    place: Place


@dataclass(frozen=True)
class Constant:
    value: bool | int | float | str | None


# A variable's name, or a constant.
Operand = str | Constant


@dataclass(frozen=True)
class Kernel:
    prototype: Prototype
    operands: tuple[Operand, ...]
    # Empty for every SoC.
    socs: tuple[str, ...]
    place: Place


@dataclass(frozen=True)
class Backward:
    # Another entry's name, or a function.
    call: str | Function
    # May include grad_<output> for each output that is differentiable.
    operands: tuple[Operand, ...]
    gives: tuple[str, ...]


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
    def tensor_inputs(self) -> tuple[Variable, ...]:
        return tuple(argument for argument in self.schema.arguments if argument.is_tensor)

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
