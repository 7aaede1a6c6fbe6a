"""For `run --dry`. A comment marks each line that must be a finding, with its kind."""

import resource

import pytest
import torch
import torch_npu

before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
weight = torch.ones(1 << 16, 1 << 16, device="npu", requires_grad=True)
loss = (torch.ones(1024, 1 << 16, device="npu") @ weight).relu().sum()
loss.backward()
assert loss.item() == 0  # value

with pytest.raises(RuntimeError, match="65536"):
    weight @ weight[1:]
with pytest.raises(torch.OutOfMemoryError):
    torch.empty(40 << 30, dtype=torch.uint8, device="npu")

small = torch.tensor([3.0, 0.0, 5.0]).npu()
assert small[1:].tolist() == [0, 5]  # value
assert small.add_(1).tolist() == [0, 0, 0]  # value
assert small.nonzero().shape == (3, 1)  # value
torch_npu.npu.obfuscation_initialize(9, 2, 1, data_type=torch.float16)  # missing
torch_npu.npu.obfuscation_initialize(9, 2, 2, data_type=torch.float32)  # missing

assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 1 << 20, "a GiB of RAM"
