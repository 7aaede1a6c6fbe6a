"""Writes the C entry points of the Python host kernels, one file to a family."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from torch_ascend_ops._codegen.prototype import c_spelling
from torch_ascend_ops.host._dispatch import load_kernels
from torch_ascend_ops.host._kernel import ACLNN_KERNELS, Kernel

_HEADER = """\
// Generated from torch_ascend_ops/host/kernels/{family}.py by `make generate`. Do not edit.
// clang-format off
#include "host/aclnn/executor.h"

using ascend::host::delegate;
"""


def _entry_point(kernel: Kernel) -> str:
    # Python allows names that C++ reserves.
    names = [f"{parameter.name}_" for parameter in kernel.parameters]
    declared = "".join(
        f"{c_spelling(parameter.c_type, is_output=parameter.is_output)} {name}, "
        for parameter, name in zip(kernel.parameters, names, strict=True)
    )
    return (
        f'\nextern "C" aclnnStatus {kernel.name}GetWorkspaceSize('
        f"{declared}uint64_t* size, aclOpExecutor** executor) {{\n"
        f'  return delegate("{kernel.name}", {{{", ".join(names)}}}, size, executor);\n'
        f"}}\nACLNN_PHASE_TWO({kernel.name})\n"
    )


def _source(family: str, kernels: Iterable[Kernel]) -> str:
    return _HEADER.format(family=family) + "".join(map(_entry_point, kernels))


def entry_point_sources() -> dict[str, str]:
    """C++ source by file name."""
    load_kernels()
    kernels = [kernel for kernel in ACLNN_KERNELS.values() if not kernel.has_cpp_entry]
    kernels.sort(key=lambda kernel: (kernel.family, kernel.name))
    families = itertools.groupby(kernels, key=lambda kernel: kernel.family)
    return {f"{family}.cpp": _source(family, members) for family, members in families}
