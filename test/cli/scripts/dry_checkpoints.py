"""Saves a checkpoint, removes the one before it, and reads back. Alone, or as a rank."""

import os
import shutil

import safetensors.torch
import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Shard, distribute_tensor

weight = torch.ones(12, 5, device=f"npu:{os.environ.get('LOCAL_RANK', 0)}")
if "RANK" in os.environ:
    dist.init_process_group("hccl")
    mesh = init_device_mesh("npu", (dist.get_world_size(),))
    weight = distribute_tensor(weight, mesh, [Shard(0)])
dcp.save({"weight": weight, "on_cpu": torch.arange(3), "step": 2}, checkpoint_id="step-2")
if os.environ.get("RANK", "0") == "0":
    os.rename("step-1", "stale")
    shutil.rmtree("stale")
    safetensors.torch.save_file({"bias": torch.ones(2)}, "model")
    assert safetensors.torch.load_file("model")["bias"].tolist() == [1, 1]
state = {"weight": weight, "on_cpu": torch.zeros(3, dtype=torch.int64), "step": 0}
dcp.load(state, checkpoint_id="step-2")
assert (state["on_cpu"].tolist(), state["step"]) == ([0, 1, 2], 2)
if dist.is_initialized():
    dist.destroy_process_group()
