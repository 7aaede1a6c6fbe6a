"""Rewrites the figures of docs/benchmarks.md, and the README's chart."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from ._harness import Row

_DOCS = Path(__file__).resolve().parents[1] / "docs"
_MARKER = "<!-- `make bench ARGS=--publish` rewrites what follows. -->\n"


def _draw(rows: Sequence[Row]) -> Figure:
    figure = Figure(figsize=(10, 0.3 * len(rows) + 1.2), layout="constrained")
    axes = figure.subplots()
    labels = [f"{row.work}  vs  {row.peer}".replace("`", "") for row in rows]
    places = range(len(rows))
    axes.barh(places, [row.ratio - 1 for row in rows], left=1, color="#4878a8", height=0.6)
    axes.scatter(
        [row.target or 1 for row in rows],
        places,
        marker="|",
        color="#c03020",
        label="target",
        zorder=3,
    )
    for place, row in zip(places, rows, strict=True):
        axes.text(max(row.ratio, 1) * 1.08, place, f"{row.ratio:.2g}x", va="center", fontsize=8)
    axes.set_yticks(places, labels, fontsize=8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("The peer's time ÷ ours, on the CPU. Not Ascend figures.")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(x=0.12, y=0.02)
    axes.invert_yaxis()
    axes.legend(loc="lower right")
    return figure


def publish(report: str, rows: Sequence[Row]) -> None:
    page = _DOCS / "benchmarks.md"
    page.write_text(f"{page.read_text().partition(_MARKER)[0]}{_MARKER}\n{report}\n")
    # Of a benchmark's many variants, the chart shows the one that does worst.
    worst: dict[tuple[str, float], Row] = {}
    for row in rows:
        if row.target and row.unit == "s":
            key = (row.work.partition(",")[0], row.target)
            worst[key] = min(worst.get(key, row), row, key=lambda each: each.ratio)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        _draw(list(worst.values())).savefig(_DOCS / "benchmarks.svg", metadata={"Date": None})
