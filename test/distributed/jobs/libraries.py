"""Under `accelerate launch`: code that leaves the device and the backend to a library."""

import os
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.testing import assert_close
from torch.utils.data import DataLoader

from support.ranks import run_scenarios

_data = torch.randn(24, 2, 6, generator=torch.Generator().manual_seed(1))
SAMPLES = [{"x": x, "labels": y} for x, y in _data]
RANK, SIZE = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
BATCH = 12


class Regression(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = nn.Sequential(nn.Linear(6, 12), nn.Tanh(), nn.Linear(12, 6))

    def forward(self, x, labels):
        return {"loss": nn.functional.mse_loss(self.layers(x), labels)}


def sgd(model):
    return torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)


def train(model, optimiser, batches, backward=torch.Tensor.backward):
    losses = []
    for batch in batches:
        optimiser.zero_grad()
        backward(loss := model(**batch)["loss"])
        optimiser.step()
        losses.append(loss.detach())
    return torch.stack(losses)


def check(losses, model):
    assert (dist.get_backend(), dist.get_world_size()) == ("hccl", SIZE)
    assert {each.device for each in model.parameters()} == {torch.device("npu", RANK)}
    reference = Regression()
    assert_close(losses.cpu(), train(reference, sgd(reference), DataLoader(SAMPLES, BATCH)))
    assert_close([each.cpu() for each in model.parameters()], list(reference.parameters()))


def accelerate():
    from accelerate import Accelerator

    accelerator, model = Accelerator(), Regression()
    prepared = accelerator.prepare(model, sgd(model), DataLoader(SAMPLES, BATCH // SIZE))
    check(accelerator.reduce(train(*prepared, accelerator.backward), "mean"), model)


def trainer():
    from transformers import Trainer, TrainingArguments

    arguments = TrainingArguments(
        Path(sys.argv[1], "trainer"),
        per_device_train_batch_size=BATCH // SIZE,
        train_sampling_strategy="sequential",
        num_train_epochs=1,
        lr_scheduler_type="constant",
        max_grad_norm=0,
        logging_steps=1,
        report_to="none",
    )
    model = Regression()
    trainer = Trainer(model, arguments, train_dataset=SAMPLES, optimizers=(sgd(model), None))
    trainer.train()
    check(torch.tensor([row["loss"] for row in trainer.state.log_history if "loss" in row]), model)


def written_for_cuda():
    """It patches torch for good, so it comes last."""
    dist.destroy_process_group()
    from torch_npu.contrib import transfer_to_npu  # noqa: F401

    torch.cuda.set_device(RANK)
    dist.init_process_group("nccl", f"file://{sys.argv[1]}/store", rank=RANK, world_size=SIZE)
    model = Regression().cuda()
    wrapped = nn.parallel.DistributedDataParallel(model, device_ids=[RANK])
    loader = DataLoader(SAMPLES[RANK::SIZE], BATCH // SIZE)
    batches = ({name: each.cuda() for name, each in batch.items()} for batch in loader)
    dist.all_reduce(losses := train(wrapped, sgd(model), batches))
    check(losses / SIZE, model)


run_scenarios(globals())
