"""Calls a kernel from a library on ASCEND_CUSTOM_OPP_PATH. `make run` builds it and sets that."""

from pathlib import Path

import torch

import torch_ascend_ops

acme = torch_ascend_ops.load_ops(Path(__file__).with_name("ops.yaml"))
print(acme.square(torch.tensor([1.0, 2.0, 3.0]).to("npu")).tolist())
