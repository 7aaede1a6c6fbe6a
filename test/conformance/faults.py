"""Plants faults in the worker process, to show that the harness sees them."""

import dataclasses
from unittest import mock

from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS
from torch_ascend_ops.host.dispatch.phases import load_kernels

from . import compare


def check_with_wrong_kernel(name, mode, operator):
    """The operator's results are 0.1% too large."""
    load_kernels()
    right = ACLNN_KERNELS[operator]
    wrong = dataclasses.replace(right, function=lambda *values: right.function(*values) * 1.001)
    vars(wrong)["_hints"] = right._hints
    with mock.patch.dict(ACLNN_KERNELS, {operator: wrong}):
        return compare.check(name, mode)
