"""A training script written for CUDA, with one import added: AMP, DDP, torch.compile, the profiler.

torchrun --standalone --nproc-per-node 2 examples/cuda_script.py
"""

import argparse
import os

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.profiler import ProfilerActivity
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset
from torch_npu.contrib import transfer_to_npu  # noqa: F401

EPOCHS = 3


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(8), nn.ReLU())
        self.head = nn.Linear(8 * 6 * 6, 4)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.head(self.features(images).flatten(1))


def quadrants() -> TensorDataset:
    """Noisy images, each labelled with its brighter quarter."""
    labels = torch.randint(4, (256,))
    bright = nn.functional.one_hot(labels, 4).view(-1, 1, 2, 2).float()
    images = nn.functional.interpolate(bright, scale_factor=4)
    return TensorDataset(images + 0.5 * torch.randn_like(images), labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="profile", help="the folder for the traces")
    args = parser.parse_args()
    if "LOCAL_RANK" not in os.environ:
        parser.error("start it with torchrun")

    device = int(os.environ["LOCAL_RANK"])
    torch.cuda.set_device(device)
    dist.init_process_group("nccl")
    torch.manual_seed(0)
    data = quadrants()
    sampler: DistributedSampler[object] = DistributedSampler(data)
    loader = DataLoader(data, batch_size=32, sampler=sampler, pin_memory=True, drop_last=True)

    network = DistributedDataParallel(Classifier().cuda(), device_ids=[device])
    model = torch.compile(network)
    optimiser = torch.optim.AdamW(network.parameters(), lr=0.003)
    scaler = torch.amp.GradScaler("cuda", init_scale=1024)

    with torch.profiler.profile(
        activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA],
        schedule=torch.profiler.schedule(wait=1, warmup=1, active=2, repeat=1),
        on_trace_ready=torch.profiler.tensorboard_trace_handler(args.profile),
    ) as profiler:
        for epoch in range(EPOCHS):
            sampler.set_epoch(epoch)
            total = torch.zeros((), device="cuda")
            for images, labels in loader:
                with torch.autocast("cuda", dtype=torch.float16):
                    scores = model(images.cuda(non_blocking=True))
                    loss = nn.functional.cross_entropy(scores, labels.cuda(non_blocking=True))
                optimiser.zero_grad()
                scaler.scale(loss).backward()
                scaler.step(optimiser)
                scaler.update()
                total += loss.detach()
                profiler.step()
            dist.all_reduce(total)
            if dist.get_rank() == 0:
                print(
                    f"epoch {epoch}: loss {total.item() / len(loader) / dist.get_world_size():.3f}"
                )
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
