"""Writes docs/kernels.md, which says of each aclnn operator whether the host runtime has it."""

from __future__ import annotations

import re
from pathlib import Path

from torch_ascend_ops._cann import prototypes
from torch_ascend_ops._cann.table import families
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS, load_kernels

_HOST = Path(__file__).resolve().parents[1] / "kernels" / "host"
REASONS = _HOST / "missing" / "reasons.tsv"

_INTRODUCTION = """\
<!-- Generated from the kernels and kernels/host/missing/reasons.tsv by `make generate`. Do not edit. -->
# aclnn kernels on the host runtime

This page lists each [aclnn](terms.md#kernels) operator that torch_npu 2.14 names, and says whether the
[host runtime](host-runtime.md) has a kernel for it. A call to a missing one fails with its name, and
[you can supply it](testing-operators.md#filling-a-gap) in a few lines of Python.

| State | Meaning |
|---|---|
| C++ | Tuned, and callable from a C program. Some hand their rare cases to Python. |
| Python | Computed with CPU torch. |
| missing: not reachable | torch_npu does not call it on our chips, or prefers a kernel that we have. |
| missing: no published contract | No public document or source says what it computes. |
| missing: not written yet | Nothing stands in the way. |

## Operators

The family names the folders that hold an operator's [limits, kernel and tests](host-kernels.md).

| Operator | State | Family |
|---|---|---|
"""


def _in_cpp() -> set[str]:
    sources = "".join(path.read_text() for path in (_HOST / "ops").glob("*.cpp"))
    # Entry points are written out, or made by a macro that takes the name.
    found = re.findall(r"(acl\w+)GetWorkspaceSize|^[A-Z_]+\((acl\w+)", sources, re.MULTILINE)
    return {written or from_macro for written, from_macro in found}


def states() -> dict[str, str]:
    load_kernels()
    reasons = dict(line.split("\t") for line in REASONS.read_text().splitlines()[1:])
    in_python = {name for name, kernel in ACLNN_KERNELS.items() if not kernel.has_cpp_entry}
    present = dict.fromkeys([*ACLNN_KERNELS, *_in_cpp()], "C++") | dict.fromkeys(
        in_python, "Python"
    )
    return {
        name: present.get(name) or f"missing: {reasons.get(name, 'not written yet')}"
        for name in prototypes.names()
    }


def kernel_page() -> str:
    rows = (
        f"| {name} | {state} | {families().get(name, '')} |\n" for name, state in states().items()
    )
    return _INTRODUCTION + "".join(rows)
