"""Builds patterns for torch's matcher, which knows neither alternatives nor commuted operands.

So a `Pattern` here is a list of all its variants, the preferred ones first.
"""

from __future__ import annotations

import itertools
from typing import Any

from torch._inductor.pattern_matcher import MULTIPLE, CallMethod, KeywordArg, PatternExpr

Pattern = list[Any]


def named(*names: str) -> list[Pattern]:
    """Each matches anything, but the same thing wherever it appears."""
    return [[name] for name in names]


def call(operation: str, *operands: Pattern) -> Pattern:
    return [(operation, *chosen) for chosen in itertools.product(*operands)]


def commuted(operation: str, left: Pattern, right: Pattern) -> Pattern:
    return call(operation, left, right) + call(operation, right, left)


def maybe(operation: str, operand: Pattern) -> Pattern:
    return call(operation, operand) + operand


def expression(variant: Any) -> PatternExpr:
    if isinstance(variant, str):
        return KeywordArg(variant)
    # Further users are allowed here, so that `Site` can give them as its reason.
    return CallMethod(variant[0], *map(expression, variant[1:]), _users=MULTIPLE)
