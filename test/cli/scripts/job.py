"""An ordinary FSDP2 and DDP job, with a race on each rank. It runs under torchrun, and dry."""

import os

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.fsdp import fully_shard

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl")


def train(model, width):
    optimiser = torch.optim.AdamW(model.parameters())
    for _ in range(3):
        model(torch.randn(16, width).npu()).square().mean().backward()
        optimiser.step()
        optimiser.zero_grad()


small = nn.Sequential(nn.Linear(8, 8), nn.BatchNorm1d(8), nn.Linear(8, 2)).npu()
train(nn.parallel.DistributedDataParallel(small), 8)

blocks = [nn.Sequential(nn.Linear(256, 768), nn.GELU(), nn.Linear(768, 256)) for _ in range(3)]
model = nn.Sequential(*blocks).npu()
for module in (*blocks, model):
    fully_shard(module)
train(model, 256)

shares = torch.ones(dist.get_world_size() * 100, device="npu")
received = torch.empty_like(shares)
work = dist.all_to_all_single(received, shares, async_op=True)
shares.sum()
if dist.get_rank() == 0:
    received.sum()  # race
else:
    shares.zero_()  # race
work.wait()
received.sum(), shares.zero_()
dist.destroy_process_group()
