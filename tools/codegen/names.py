"""Names the parts of a generated module, so that none hides a name from the YAML, or another part."""

from __future__ import annotations

import itertools

from .model import Entry, Function, OperatorFile

# What the module's annotations and top level refer to, which an operator's function must not hide.
_MODULE_NAMES = (
    *("torch", "Tensor", "Sequence", "Any", "annotations", "OPERATORS", "globals"),
    *("bool", "int", "float", "complex", "str", "list", "tuple"),
)


class Names:
    def __init__(self, file: OperatorFile) -> None:
        self.namespace = file.namespace
        self._taken = set(_MODULE_NAMES)
        self._given: dict[tuple[str, ...], str] = {}
        # Those without an overload go first, since they have the best claim to their names.
        for entry in sorted(file.entries, key=lambda entry: "." in entry.schema.name):
            self.public(entry)
        variables = {name for entry in file.entries for name in entry.schema.variables}
        self._taken |= variables
        self.torch = self.local("torch_module") if "torch" in variables else "torch"
        self.support = self.local("_support")

    def _claim(self, wanted: str, *owner: str) -> str:
        if owner not in self._given:
            numbered = (f"{wanted}_{number}" for number in itertools.count(2))
            free = (name for name in itertools.chain([wanted], numbered) if name not in self._taken)
            self._given[owner] = next(free)
            self._taken.add(self._given[owner])
        return self._given[owner]

    def public(self, entry: Entry) -> str:
        """The function by which users call the operator."""
        name = entry.schema.name.replace(".", "_")
        wanted = f"{entry.namespace}_{name}" if entry.is_override else name
        return self._claim(wanted, "public", entry.qualified_name)

    def part(self, entry: Entry, part: str) -> str:
        wanted = f"_{self.public(entry).lstrip('_')}_{part}"
        return self._claim(wanted, "part", entry.qualified_name, part)

    def local(self, wanted: str) -> str:
        return self._claim(wanted, "local", wanted)

    def module(self, module: str) -> str:
        return self._claim(f"_{module.rpartition('.')[2].strip('_')}_module", "module", module)

    def function(self, function: Function) -> str:
        return f"{self.module(function.module)}.{function.name}"
