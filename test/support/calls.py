"""Calls a kernel by its parameters' names, where no short torch_npu call reaches it."""

import torch

from support.npu import on_npu
from torch_ascend_ops._launch._launcher import AclnnKernel
from torch_ascend_ops.host.dispatch import phases
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS, load_kernels

ASCEND910B, ASCEND950, ASCEND310P = "Ascend910B1", "Ascend950PR", "Ascend310P3"


def _arguments(operator, named):
    """A number that is left out is 0, and anything else NULL."""
    load_kernels()
    parameters = ACLNN_KERNELS[operator].parameters
    assert named.keys() <= {each.name for each in parameters}
    zeros = {"int": 0, "float": 0.0, "bool": False}
    return {each: named.get(each.name, zeros.get(each.c_type.schema_type)) for each in parameters}


def on_chip(soc, operator, **named):
    """Both phases, on CPU tensors, with that chip's limits. Returns `out`."""
    values = list(_arguments(operator, named).values())
    verdict = phases.check(operator, values, None, False, soc)
    if verdict.finding:
        phases.report(operator, verdict.finding, verdict.status)
    phases.run(operator, values, None)
    return named.get("out")


def through_c(operator, **named):
    """Through the C interface, on npu copies of the tensors."""
    arguments = _arguments(operator, on_npu(named))
    types = [(each.c_type.stored(is_output=each.is_output), each.name) for each in arguments]
    AclnnKernel(operator, types)(*arguments.values())
    torch.npu.synchronize()


def full(*shape, dtype=torch.float32, value=1):
    """On the CPU. For a one-byte dtype, `value` is the code."""
    raw = torch.uint8 if dtype.itemsize == 1 else dtype
    return torch.full(shape, value, dtype=raw).view(dtype)


def halves(*shape):
    return full(*shape, dtype=torch.float16)


def codes(*shape):
    return full(*shape, dtype=torch.int8)
