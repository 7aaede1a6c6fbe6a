"""The report of `run`, as text."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

_UNSEEN = "not visible on a card; TORCH_ASCEND_OPS_RUNTIME=host shows them"


def _size(count: float) -> str:
    for unit in ("B", "KiB", "MiB"):
        if count < 1024:
            return f"{count:.4g} {unit}"
        count /= 1024
    return f"{count:.2f} GiB"


def _place(fallback: dict[str, Any], folder: Path) -> str:
    file = fallback["file"].removeprefix(f"{folder}/")
    return f"{file}:{fallback['line']}"


def _section(title: str, layout: str, rows: Sequence[Sequence[str]] | None) -> str:
    """`layout` has a `<` or a `>` for each column."""
    if not rows:
        return f"{title}: {_UNSEEN if rows is None else 'none'}"
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    template = "".join(f"  {{:{side}{width}}}" for side, width in zip(layout, widths, strict=True))
    return "\n".join([title, *(template.format(*row).rstrip() for row in rows)])


def _times(count: int | None) -> str:
    return "1+ x" if count is None else f"{count} x"


def format_report(report: dict[str, Any], folder: Path) -> str:
    """Files inside `folder` are named from there."""
    if report["runtime"] is None:
        return "\ntorch-ascend-ops run: the script did not load torch_npu."
    kernels = report["kernels"] and [
        (kernel["name"], _times(kernel["count"]), f"{kernel['seconds'] * 1e3:.2f} ms")
        for kernel in report["kernels"]
    ]
    copies = report["copies"] and [
        (direction.replace("_", " "), _times(total["count"]), _size(total["bytes"]))
        for direction, total in report["copies"].items()
    ]
    fallbacks = [
        (fallback["operator"], _times(fallback["count"]), _place(fallback, folder))
        for fallback in report["fallbacks"]
    ]
    memory = [
        (
            f"npu:{peak['device']}",
            f"{_size(peak['allocated_bytes'])} allocated",
            f"{_size(peak['reserved_bytes'])} reserved",
        )
        for peak in report["peak_memory"]
    ]
    caveat = " (times are this CPU's, not a card's)" if report["runtime"] == "host" else ""
    sections = (
        f"\ntorch-ascend-ops run: {report['soc']} on the {report['runtime']} runtime{caveat}",
        _section("Kernels", "<>>", kernels),
        _section("Operators sent to the CPU", "<><", fallbacks),
        _section("Copies", "<>>", copies),
        _section("Peak device memory", "<>>", memory),
    )
    return "\n\n".join(sections)
