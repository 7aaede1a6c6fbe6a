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
    Reduce,
    ShapeRule,
    Variable,
    describe_dtypes,
)
from .names import Names


class Rules:
    def __init__(self, entry: Entry, names: Names) -> None:
        self._entry, self._schema, self._names = entry, entry.schema, names
        self._support = names.support

    def _about(self, variable: Variable) -> list[str]:
        return [py.quoted(self._entry.qualified_name), py.quoted(variable.name), variable.name]

    def _size(self, name: str) -> str:
        if name in self._schema.size_arguments:
            return name
        return self._names.local("batch_sizes" if name == "..." else f"size_{name}")

    def _dim(self, dim: Dim) -> str:
        if dim.name is None:
            return str(dim.factor)
        return self._size(dim.name) if dim.factor == 1 else f"{dim.factor} * {self._size(dim.name)}"

    def _shape(self, rule: ShapeRule) -> str:
        if isinstance(rule, Pattern):
            batch = [f"*{self._size('...')}"] * rule.has_batch
            return py.tuple_of(batch + [self._dim(dim) for dim in rule.dims])
        if isinstance(rule, Broadcast):
            return f"{self._support}.broadcast_shape({', '.join(rule.names)})"
        if isinstance(rule, Reduce):
            dim, keepdim = (py.operand(part, self._names) for part in (rule.dim, rule.keepdim))
            return f"{self._support}.reduced_shape({rule.name}, {dim}, {keepdim})"
        return f"{rule.name}.shape"

    def _patterns(self) -> list[tuple[Variable, Pattern]]:
        rules = ((t, self._entry.shapes.get(t.name)) for t in self._schema.tensor_inputs)
        return [(t, rule) for t, rule in rules if isinstance(rule, Pattern) and not t.is_optional]

    def _bindings(self, tensors: Collection[Variable]) -> list[str]:
        """Read each size that the tensors' patterns name from the first input that has it."""
        rules = (self._entry.shapes.get(tensor.name) for tensor in tensors)
        wanted = {s for rule in rules if isinstance(rule, Pattern) for s in rule.size_names}
        sources: dict[str, str] = {}
        for tensor, pattern in self._patterns():
            rank = len(pattern.dims)
            if pattern.has_batch:
                sources.setdefault("...", f"{tensor.name}.shape[:{-rank or ''}]")
            for index, dim in enumerate(pattern.dims, start=-rank):
                if dim.name and dim.name not in self._schema.size_arguments:
                    division = "" if dim.factor == 1 else f" // {dim.factor}"
                    sources.setdefault(dim.name, f"{tensor.name}.shape[{index}]{division}")
        return [f"{self._size(name)} = {at}" for name, at in sources.items() if name in wanted]

    def _shape_check(self, tensor: Variable, rule: ShapeRule) -> list[str]:
        about = self._about(tensor)
        present = [f"{tensor.name} is not None"] * tensor.is_optional
        if tensor.is_list and isinstance(rule, Like):
            check = py.wrapped(f"{self._support}.require_shapes_of(", [*about, rule.name])
            return py.conditional("if", present, check)
        shape = self._shape(rule)
        if isinstance(rule, BroadcastsTo):
            complaint = py.wrapped(f"{self._support}.require_broadcasts_to(", [*about, shape])
        else:
            described = py.quoted(str(rule))
            complaint = py.wrapped(f"{self._support}.wrong_shape(", [*about, described, shape])
        return py.conditional("if", [*present, f"{tensor.name}.shape != {shape}"], complaint)

    def _shape_checks(self) -> list[str]:
        lines = []
        for tensor, pattern in self._patterns():
            wrong = f"{tensor.name}.dim() {'<' if pattern.has_batch else '!='} {len(pattern.dims)}"
            described = [*self._about(tensor), py.quoted(str(pattern))]
            lines += py.conditional(
                "if", [wrong], py.wrapped(f"{self._support}.wrong_shape(", described)
            )
        lines += self._bindings(self._schema.tensor_inputs)
        for tensor in self._schema.tensor_inputs:
            rule = self._entry.shapes.get(tensor.name)
            if rule and (rule != Pattern(has_batch=False, dims=()) or tensor.is_optional):
                lines += self._shape_check(tensor, rule)
        return lines

    def _list_checks(self) -> list[str]:
        """A list that other tensors are like has to have a first element."""
        models = [self._schema.model_for(result) for result in self._schema.results]
        return [
            line
            for tensor in self._schema.tensor_inputs
            if tensor.is_list
            and (tensor in models or Like(tensor.name) in self._entry.dtypes.values())
            for line in py.wrapped(f"{self._support}.require_elements(", self._about(tensor))
        ]

    def _choice_checks(self) -> list[str]:
        lines = []
        for name, choices in self._entry.choices.items():
            argument, listed = self._schema.variables[name], py.literal(choices, self._names)
            terms = [*[f"{name} is not None"] * argument.is_optional, f"{name} not in {listed}"]
            complaint = py.wrapped(
                f"{self._support}.wrong_choice(", [*self._about(argument), listed]
            )
            lines += py.conditional("if", terms, complaint)
        return lines

    def _dtype(self, tensor: Variable, rule: DtypeRule) -> str:
        """A dtype or, where one list is like another, that list."""
        if not isinstance(rule, Like):
            return f"{self._names.torch}.{rule[0]}"
        source = self._schema.variables[rule.name]
        if source.base != "Tensor" or (source.is_list and tensor.is_list):
            model = self._schema.model_for(tensor)
            if source.is_optional and model:
                return f"{rule.name} or {self._dtype(tensor, Like(model.name))}"
            return rule.name
        return f"{rule.name}[0].dtype" if source.is_list else f"{rule.name}.dtype"

    def dtype_sets(self) -> dict[str, tuple[str, ...]]:
        """The module constants that `kernel_limits` refers to."""
        return {
            self._names.part(self._entry, f"{name}_dtypes"): rule
            for name, rule in self._entry.dtypes.items()
            if not isinstance(rule, Like) and len(rule) > 1
        }

    def _dtype_limit(self, tensor: Variable, rule: DtypeRule) -> str:
        is_set = not isinstance(rule, Like) and len(rule) > 1
        if is_set:
            allowed = self._names.part(self._entry, f"{tensor.name}_dtypes")
        else:
            allowed = self._dtype(tensor, rule)
        if tensor.is_list:
            return f"{self._support}.have_dtypes({tensor.name}, {allowed})"
        return f"{tensor.name}.dtype {'in' if is_set else 'is'} {allowed}"

    def kernel_limits(self) -> list[str]:
        """The conditions under which the kernel takes the tensors."""
        entry, terms = self._entry, []
        for tensor in self._schema.tensor_inputs:
            name, shape = tensor.name, entry.shapes.get(tensor.name)
            own = [self._dtype_limit(tensor, entry.dtypes[name])] if name in entry.dtypes else []
            # Other shape rules bound the rank by another tensor's, or fix it.
            is_free = shape is None or (isinstance(shape, Pattern) and shape.has_batch)
            if entry.max_rank is not None and is_free:
                rank = (
                    f"{self._support}.highest_rank({name})" if tensor.is_list else f"{name}.dim()"
                )
                own.append(f"{rank} <= {entry.max_rank}")
            terms += [f"({name} is None or {term})" for term in own] if tensor.is_optional else own
        return terms

    def _refusal(self) -> list[str]:
        entry, tensors = self._entry, [tensor.name for tensor in self._schema.tensor_inputs]
        limits = [f"{t}: {describe_dtypes(entry.dtypes[t])}" for t in tensors if t in entry.dtypes]
        limits += [] if entry.max_rank is None else [f"rank up to {entry.max_rank}"]
        described = [py.quoted(entry.qualified_name), py.quoted("; ".join(limits))]
        return py.wrapped(f"{self._support}.refuse(", described + [f"{t}={t}" for t in tensors])

    def check_body(self) -> list[str]:
        """Raises for arguments that the operator does not take. Empty if there is nothing to check."""
        entry, lines = self._entry, []
        if entry.check:
            forwarded = py.forwarded(self._schema.arguments)
            lines += py.wrapped(f"{self._names.function(entry.check)}(", forwarded)
        lines += self._choice_checks() + self._list_checks() + self._shape_checks()
        if not (entry.kernels and entry.compose) and (limits := self.kernel_limits()):
            lines += py.conditional("if not", limits, self._refusal())
        return lines + self._fitting()

    def _layout(self, result: Variable) -> tuple[Variable, str, str]:
        """A result's model, shape and dtype. For a list, the shape is the list that it is like."""
        model = self._schema.model_for(result)
        assert model, "parse.py asks for an `outputs` function where there is no model"
        shape = self._entry.shapes.get(result.name, Like(model.name))
        dtype = self._dtype(result, self._entry.dtypes.get(result.name, Like(model.name)))
        if result.is_list and isinstance(shape, Like):
            return model, shape.name, dtype
        return model, self._shape(shape), dtype

    def _allocation(self, result: Variable, before: str = "") -> list[str]:
        model, shape, dtype = self._layout(result)
        if result.is_list:
            return py.wrapped(f"{before}{self._support}.empty_list(", [shape, dtype])
        source = f"{model.name}[0]" if model.is_list else model.name
        return py.wrapped(f"{before}{source}.new_empty(", [shape, f"dtype={dtype}"])

    def _outputs_call(self, before: str) -> list[str]:
        assert self._entry.outputs
        function = self._names.function(self._entry.outputs)
        return py.wrapped(f"{before}{function}(", py.forwarded(self._schema.inputs))

    def _fitting(self) -> list[str]:
        """Makes the tensors that an `out` variant was given match the rules."""
        destinations, wanted = self._schema.destinations, self._names.local("wanted")
        if not destinations:
            return []
        lines = self._outputs_call(f"{wanted} = ") if self._entry.outputs else []
        lines += [] if self._entry.outputs else self._bindings(destinations)
        for index, out in enumerate(destinations):
            if self._entry.outputs:
                function, layout = "fit_like", [wanted + f"[{index}]" * (len(destinations) > 1)]
            elif out.is_list:
                lines += self._allocation(out, f"{wanted} = ")
                function, layout = "fit_like", [wanted]
            else:
                function, layout = "fit", list(self._layout(out)[1:])
            lines += py.wrapped(f"{self._support}.{function}(", [*self._about(out), *layout])
        return lines

    def outputs_body(self) -> list[str]:
        """Allocates the outputs."""
        outputs = self._schema.outputs
        if self._entry.outputs:
            return self._outputs_call("return ")
        lines = self._bindings(outputs)
        for output in outputs:
            lines += self._allocation(output, f"{output.name} = ")
        return [*lines, f"return {', '.join(output.name for output in outputs)}"]
