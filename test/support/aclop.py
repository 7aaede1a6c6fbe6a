"""Fixtures for the two settings that send torch_npu down its aclop path."""

import pytest
import torch

import torch_ascend_ops


@pytest.fixture
def jit_compile():
    torch.npu.set_compile_mode(jit_compile=True)
    # torch_npu keeps the mode per thread, and autograd's thread would keep it for good.
    with torch_ascend_ops.unregistered(), torch.autograd.set_multithreading_enabled(False):
        yield
    torch.npu.set_compile_mode(jit_compile=False)


@pytest.fixture
def internal_formats():
    torch.npu.config.allow_internal_format = True
    yield
    torch.npu.config.allow_internal_format = False
