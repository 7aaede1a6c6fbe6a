"""Declares the older versions of an operator, which lack some parameters of the newest."""

from collections.abc import Callable
from typing import Any

from ..dispatch.kernel import kernel


def older_version(
    name: str,
    newest: Callable[..., Any],
    *,
    swaps: tuple[str, str] | None = None,
    **fixed: Any,
) -> None:
    """It lacks the `fixed` parameters, which get these values. Two others may change places."""
    hints = newest.__annotations__
    if unknown := fixed.keys() - hints.keys():
        raise TypeError(f"{newest.__name__} has no parameters {sorted(unknown)}")
    renamed = dict(zip(swaps, reversed(swaps), strict=True)) if swaps else {}
    kept = [each for each in (renamed.get(each, each) for each in hints) if each not in fixed]

    def older(*values: Any) -> Any:
        return newest(**dict(zip(kept[:-1], values, strict=True)), **fixed)

    older.__annotations__ = {each: hints[each] for each in kept}
    older.__module__, older.__name__ = newest.__module__, name
    kernel(name)(older)
