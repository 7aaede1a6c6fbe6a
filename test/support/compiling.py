"""What the tests of the compile backend share."""

import contextlib
import gc
import logging

import pytest
import torch


def compiled(function, **options):
    """Compiled afresh, and whole unless told otherwise."""
    torch._dynamo.reset()
    return torch.compile(function, **{"backend": "ascend", "fullgraph": True, **options})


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


def assert_close(actual, expected, **tolerances):
    torch.testing.assert_close(actual, expected, check_device=False, equal_nan=True, **tolerances)


@pytest.fixture(scope="module", autouse=True)
def _frees_plans():
    """Import this into a module, so that other modules can count executors."""
    yield
    forget_compilations()


def forget_compilations():
    torch._dynamo.reset()
    gc.collect()
