"""The error for an aclnn kernel that the host runtime lacks, which shows the function to write."""

from __future__ import annotations

import keyword
import re

from ..._cann.checks import Status
from ..._cann.prototypes import KnownPrototype, prototype_of


def _python_name(label: str) -> str:
    return f"{label}_" if keyword.iskeyword(label) else label


def function_to_write(prototype: KnownPrototype) -> str:
    labels = [_python_name(label) for _, label in prototype.parameters]
    given = [at for at in range(len(labels)) if at not in prototype.results]
    updated = [labels[at] for at in given if prototype.parameters[at][0].endswith("!")]
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z][a-z\d]+", prototype.name)
    lines = [
        f'@torch_ascend_ops.host_kernel("{prototype.name}")',
        f"def {'_'.join(words).lower()}({', '.join(labels[at] for at in given)}):",
        f"    ...  # Update in place: {', '.join(updated)}" if updated else "    ...",
    ]
    if prototype.results:
        lines.append(f"    return {', '.join(labels[at] for at in prototype.results)}")
    return "\n".join(lines)


class MissingKernelError(LookupError):
    acl_status = Status.KERNEL_NOT_FOUND

    def __init__(self, name: str) -> None:
        remedy = (
            "Its prototype is not published, so host_kernel cannot stand in for it. "
            "docs/host-kernels.md in torch_ascend_ops shows how to add one"
        )
        if prototype := prototype_of(name):
            remedy = (
                "You can supply one, in plain CPU torch, from your script or conftest.py:\n\n"
                f"{function_to_write(prototype)}\n\n"
                "docs/testing-operators.md in torch_ascend_ops has the details"
            )
        super().__init__(f"the host runtime has no kernel for this operator. {remedy}")
