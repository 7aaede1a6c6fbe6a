"""What the tests of the compile backend share."""

import contextlib
import logging

import torch
from torch._dynamo.testing import CompileCounterWithBackend


def compiled(function, **options):
    """Compiled afresh, and whole unless told otherwise."""
    torch._dynamo.reset()
    return torch.compile(function, **{"backend": "ascend", "fullgraph": True, **options})


def counted(function, **options):
    """As `compiled`, with a counter whose `frame_count` is the number of compilations."""
    counter = CompileCounterWithBackend("ascend")
    return compiled(function, backend=counter, **options), counter


class Report(logging.Handler):
    text = ""

    def emit(self, record):
        self.text += record.getMessage() + "\n"


@contextlib.contextmanager
def report():
    logger, handler = logging.getLogger("torch_ascend_ops.compile"), Report()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield handler
    finally:
        logger.setLevel(logging.NOTSET)
        logger.removeHandler(handler)


def on_npu(*tensors):
    return [tensor.detach().to("npu").requires_grad_(tensor.requires_grad) for tensor in tensors]


def assert_close(actual, expected, **tolerances):
    torch.testing.assert_close(actual, expected, check_device=False, equal_nan=True, **tolerances)
