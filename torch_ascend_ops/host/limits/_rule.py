"""The registry of rules: the limits on sizes and attributes, which the table cannot say."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import inspect
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..._cann import judge
from ..._cann.call import call_of
from ..._cann.checks import Broken
from ..._cann.chips import Chip
from ..dispatch.kernel import ACLNN_KERNELS, load_kernels

_Function = TypeVar("_Function", bound=Callable[..., Broken | None])


@dataclass(frozen=True)
class Rule:
    function: Callable[..., Broken | None]
    chips: frozenset[Chip]
    source: str

    @functools.cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def __call__(self, named: Mapping[str, Any]) -> Broken | None:
        if any(each.kind is each.VAR_KEYWORD for each in self.parameters.values()):
            return self.function(**named)
        return self.function(**{name: named[name] for name in self.parameters if name in named})


RULES: defaultdict[str, list[Rule]] = defaultdict(list)


def rule(
    *operators: str, chips: Collection[Chip] = tuple(Chip), source: str
) -> Callable[[_Function], _Function]:
    """Make a function a rule of these operators. It returns what a call breaks, or None.

    It gets the parameters that it names, by the host kernel's names, and may also ask for `chip`
    and `operator`. One that only some of the operators have needs a default. It may look at a
    tensor's shape, strides and dtype, but not at its values.
    """

    def declare(function: _Function) -> _Function:
        for operator in operators:
            RULES[operator].append(Rule(function, frozenset(chips), source))
        return function

    return declare


@functools.cache
def load_rules() -> None:
    package = importlib.import_module(f"{__package__}.rules")
    for family in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{family.name}")


def rules_of(operator: str, chip: Chip) -> list[Rule]:
    load_rules()
    if call_of(operator):
        return []
    return [each for each in RULES.get(operator, ()) if chip in each.chips]


def broken_rule(operator: str, values: Any, attributes: Any, chip: Chip) -> Broken | None:
    if not (rules := rules_of(operator, chip)):
        return None
    load_kernels()
    kernel = ACLNN_KERNELS[operator]
    named = {"chip": chip, "operator": operator, **kernel.by_name(values, attributes)}
    broken = [
        dataclasses.replace(each, source=rule.source) for rule in rules if (each := rule(named))
    ]
    if not broken:
        return None
    return dataclasses.replace(
        broken[0],
        rule="; and ".join(each.rule for each in broken),
        remedy=". ".join(dict.fromkeys(each.remedy for each in broken if each.remedy)),
    )


def refusal(operator: str, values: Any, soc: str) -> Broken | None:
    return judge.refusal(operator, values, soc) or broken_rule(operator, values, None, Chip.of(soc))
