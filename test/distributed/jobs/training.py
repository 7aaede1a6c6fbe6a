"""Ways to train on several ranks, each against one CPU process that has the whole batch."""

import contextlib
import copy
import itertools
import os
import sys
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.functional import mse_loss
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.testing import assert_close

from support.ranks import run_scenarios

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("hccl", timeout=timedelta(seconds=240))
RANK, SIZE = dist.get_rank(), dist.get_world_size()
CHECKPOINT = Path(sys.argv[1], "checkpoint")
# Steps, input and target, a batch that 1 to 4 ranks can share, features.
BATCHES = torch.randn(3, 2, 12, 6, generator=torch.Generator().manual_seed(1))


def perceptron(seed=0):
    torch.manual_seed(seed)
    return nn.Sequential(nn.Linear(6, 12), nn.Tanh(), nn.Linear(12, 6))


def sgd(model):
    return torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)


def backward(model, x, y):
    loss = mse_loss(model(x), y)
    loss.backward()
    return loss


def train(model, batches, find_gradients=backward, optimiser=None):
    optimiser, losses = optimiser or sgd(model), []
    for x, y in batches:
        optimiser.zero_grad()
        losses.append(find_gradients(model, x, y).detach())
        optimiser.step()
    return torch.stack(losses)


def share(index=RANK, count=SIZE):
    return BATCHES.chunk(count, 2)[index].contiguous().npu()


def whole(tensor):
    return (tensor.full_tensor() if hasattr(tensor, "full_tensor") else tensor).cpu()


def check_state(state, reference):
    assert_close({name: whole(each) for name, each in state.items()}, dict(reference.state_dict()))


def check(losses, state, reference=None):
    reference = reference or perceptron()
    dist.all_reduce(losses)
    assert_close(losses.cpu() / SIZE, train(reference, BATCHES))
    check_state(state, reference)


def mesh_of(*shape, names=None):
    return dist.device_mesh.init_device_mesh("npu", shape, mesh_dim_names=names)


def ddp():
    # DDP must replace the other ranks' weights with rank 0's.
    model = perceptron(seed=RANK).npu()
    check(train(DDP(model), share()), model.state_dict())


def ddp_no_sync():
    def in_halves(model, x, y):
        total = 0
        for half, context in enumerate((model.no_sync, contextlib.nullcontext)):
            with context():
                loss = mse_loss(model(x.chunk(2)[half]), y.chunk(2)[half]) / 2
                loss.backward()
            total += loss
        return total

    model = perceptron().npu()
    check(train(DDP(model), share(), in_halves), model.state_dict())


def ddp_unused_parameters():
    model = perceptron()
    model.spare = nn.Parameter(torch.ones(3))
    reference = copy.deepcopy(model)
    losses = train(DDP(model.npu(), find_unused_parameters=True), share())
    check(losses, model.state_dict(), reference)
    assert model.spare.grad is None


def ddp_grad_scaler():
    model = perceptron().npu()
    wrapped, optimiser, scaler = DDP(model), sgd(model), torch.amp.GradScaler("npu", 1024)

    def step(x, y):
        optimiser.zero_grad()
        loss = mse_loss(wrapped(x), y)
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        return loss.detach()

    # One rank's overflow makes every rank skip the step.
    x, y = share()[0]
    step(x, y * torch.inf if RANK == SIZE - 1 else y)
    assert scaler.get_scale() == 512
    check(torch.stack([step(x, y) for x, y in share()]), model.state_dict())


class Wide(nn.Module):
    """Its gradients fill several buckets, and Dynamo splits the graph at each."""

    def __init__(self):
        super().__init__()
        widths = itertools.pairwise((6, 520, 520, 520, 6))
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in widths)

    def forward(self, x):
        for layer in self.layers:
            x = layer(x).tanh()
        return x


def compiled_ddp():
    from torch._dynamo.utils import counters

    torch.manual_seed(0)
    reference = Wide()
    model = copy.deepcopy(reference).npu()
    compiled = torch.compile(DDP(model, bucket_cap_mb=1), backend="ascend")
    check(train(compiled, share()), model.state_dict(), reference)
    assert counters["aot_autograd"]["ok"] > 1


def sync_batch_norm():
    layers = perceptron()
    norm = nn.Unflatten(1, (3, 2, 2)), nn.BatchNorm2d(3), nn.Flatten()
    reference = nn.Sequential(layers[0], *norm, *layers[1:])
    model = nn.SyncBatchNorm.convert_sync_batchnorm(copy.deepcopy(reference)).npu()
    check(train(DDP(model), share()), model.state_dict(), reference)


def fsdp1():
    from torch.distributed.fsdp import FullyShardedDataParallel
    from torch.distributed.fsdp.wrap import ModuleWrapPolicy

    policy = ModuleWrapPolicy([nn.Linear])
    model = FullyShardedDataParallel(perceptron().npu(), auto_wrap_policy=policy)
    check(train(model, share()), model.state_dict())


def sharded(model, mesh=None):
    from torch.distributed.fsdp import fully_shard

    for module in (model[0], model[2], model):
        fully_shard(module, mesh=mesh)
    return model


def fsdp2():
    model = sharded(perceptron().npu())
    assert model[0].weight.to_local().shape == (12 // SIZE, 6)
    check(train(model, share()), model.state_dict())


def split_by_columns_then_rows(mesh):
    from torch.distributed.tensor import parallel

    plan = {"0": parallel.ColwiseParallel(), "2": parallel.RowwiseParallel()}
    return parallel.parallelize_module(perceptron().npu(), mesh, plan)


def tensor_parallel():
    model = split_by_columns_then_rows(mesh_of(SIZE))
    assert model[2].weight.to_local().shape == (6, 12 // SIZE)
    check(train(model, BATCHES.npu()), model.state_dict())


def two_by_two():
    mesh = mesh_of(2, 2, names=("data", "tensor"))
    model = sharded(split_by_columns_then_rows(mesh["tensor"]), mesh["data"])
    assert model[0].weight.to_local().shape == (3, 6)
    check(train(model, share(mesh["data"].get_local_rank(), 2)), model.state_dict())


def pipeline():
    from torch.distributed.pipelining import PipelineStage, Schedule1F1B, ScheduleGPipe

    def pipelined(stage, x, y):
        losses = []
        schedule.step(*([x] if RANK == 0 else []), target=y, losses=losses)
        return torch.stack(losses or [y.new_zeros(())]).mean()

    for kind in (ScheduleGPipe, Schedule1F1B):
        reference = nn.Sequential(*map(perceptron, range(SIZE)))
        stage = perceptron(RANK).npu()
        schedule = kind(PipelineStage(stage, RANK, SIZE, stage[0].weight.device), 4, mse_loss)
        losses = train(stage, BATCHES.npu(), pipelined)
        dist.broadcast(losses, SIZE - 1)
        assert_close(losses.cpu(), train(reference, BATCHES))
        check_state(stage.state_dict(), reference[RANK])


def _checkpointed(seed):
    from torch.distributed.checkpoint.state_dict import get_state_dict

    model = sharded(perceptron(seed).npu())
    optimiser = sgd(model)
    return model, optimiser, lambda: dict(zip("mo", get_state_dict(model, optimiser), strict=True))


def save_checkpoint():
    from torch.distributed import checkpoint

    model, optimiser, state = _checkpointed(seed=0)
    train(model, share()[:2], optimiser=optimiser)
    checkpoint.save(state(), checkpoint_id=CHECKPOINT)


def load_checkpoint():
    """It makes the last step, which needs the saved momentum too."""
    from torch.distributed import checkpoint
    from torch.distributed.checkpoint.state_dict import set_state_dict

    model, optimiser, state = _checkpointed(seed=5)
    checkpoint.load(loaded := state(), checkpoint_id=CHECKPOINT)
    set_state_dict(model, optimiser, model_state_dict=loaded["m"], optim_state_dict=loaded["o"])
    train(model, share()[2:], optimiser=optimiser)
    train(reference := perceptron(), BATCHES)
    check_state(model.state_dict(), reference)


run_scenarios(globals())
dist.destroy_process_group()
