"""Programs that never use the npu. Each returns what it computed.

`python cpu_programs.py FILE GROUP...` runs those of the groups, and pickles what became of each.
"""

import contextlib
import copy
import inspect
import io
import logging
import mmap
import os
import pickle
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

warnings.simplefilter("ignore", FutureWarning)
logging.captureWarnings(True)

import numpy  # noqa: E402
import torch  # noqa: E402
import torch.distributed as dist  # noqa: E402
import torch.nn.functional as F  # noqa: E402
from torch import nn  # noqa: E402

PROGRAMS = {}


def program(group):
    def add(function):
        PROGRAMS.setdefault(group, []).append(function)
        return function

    return add


def failure(call):
    try:
        call()
    except Exception as error:
        return type(error).__name__
    return None


def perceptron():
    return nn.Sequential(nn.Linear(8, 8), nn.Dropout(0.2), nn.ReLU(), nn.Linear(8, 8))


def train(model, optimizer=None):
    optimizer = optimizer or torch.optim.AdamW(model.parameters())
    losses = []
    for _ in range(2):
        losses.append(F.mse_loss(model(torch.randn(4, 8)), torch.ones(4, 8)))
        losses[-1].backward()
        optimizer.step()
        optimizer.zero_grad()
    return losses


def in_forked_child(function):
    context = torch.multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(target=lambda: results.put(plain(function())))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
    return results.get()


@program("quick")
def warning_settings():
    logging.getLogger("py.warnings").addHandler(handler := logging.StreamHandler(io.StringIO()))
    warnings.warn("hidden", FutureWarning, stacklevel=1)
    warnings.warn("logged", UserWarning, stacklevel=1)
    return handler.stream.getvalue()


@program("quick")
def copying_with_warnings_as_errors():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return copy.deepcopy(torch.ones(2))


@program("quick")
def module_to():
    layer = nn.Conv3d(2, 2, 2).to(memory_format=torch.channels_last_3d)
    on_meta = nn.Linear(2, 2, device="meta")
    return layer.weight.stride(), layer.to(torch.float64).weight, failure(lambda: on_meta.to("cpu"))


@program("quick")
def serialization():
    state = {
        "x": torch.randn(3),
        "sparse": torch.eye(2).to_sparse(),
        "meta": torch.ones(2).to("meta"),
    }
    loaded = []
    for is_zip in (True, False):
        torch.save(state, "state.pt", _use_new_zipfile_serialization=is_zip)
        loaded.append(torch.load("state.pt", lambda storage, _: storage, weights_only=False)["x"])
    torch.save(torch.zeros(4), "mapped.pt")
    with torch.serialization.set_default_mmap_options(mmap.MAP_SHARED):
        torch.load("mapped.pt", mmap=True).add_(1)
    return loaded, torch.load("mapped.pt"), copy.deepcopy(state["meta"].storage()).device.type


@program("quick")
def functions_sent_to_another_process():
    functions = (torch.load, torch.save, torch.from_dlpack, torch.to_dlpack, dist.gather)
    return [pickle.loads(pickle.dumps(each)) is each for each in functions]


@program("quick")
def safetensors_through_torch_load():
    from safetensors.torch import save_file

    if "safetensors" not in inspect.getsource(torch.serialization):
        return "this torch cannot read the format"
    save_file({"x": torch.randn(3)}, "x.safetensors")
    return torch.load("x.safetensors")


@program("quick")
def dlpack():
    array = numpy.arange(3.0)
    shared, copied = torch.from_dlpack(array), torch.from_dlpack(array, copy=True)
    array += 1
    return shared, copied, torch.from_dlpack(torch.to_dlpack(shared))


@program("quick")
def true_divide():
    x, y = torch.rand(2, 3, requires_grad=True)
    quotient = torch.true_divide(x, y)
    mapped = torch.vmap(torch.true_divide)(x, y)
    return quotient, mapped, torch.autograd.grad(quotient.sum(), (x, y)), x.detach().true_divide_(y)


@program("quick")
def empty_memory():
    torch.use_deterministic_algorithms(True)
    try:
        filled = torch.empty(3).isnan(), torch.empty_strided((2,), (1,), dtype=torch.int8)
    finally:
        torch.use_deterministic_algorithms(False)
    return filled, failure(lambda: torch.empty(-1)), failure(lambda: torch.empty(2**62, 4))


@program("quick")
def swapping_data():
    x = torch.ones(2)
    kinds = (torch.ones(2).to_sparse(), torch.ones(2, device="meta"), torch.ones(2).to_mkldnn())
    return [
        failure(lambda other=other: setattr(x, "data", other)) for other in kinds
    ], x.is_pinned()


@program("quick")
def convolution_on_meta():
    x, weight = torch.ones(1, 2, 9, device="meta"), torch.ones(2, 2, 3, device="meta")
    options = [1], [0], [1], True, [0], 1, False, False, False, False
    return torch._convolution(x, weight, None, *options).shape


@program("quick")
def strides_of_a_traced_cast():
    with torch._subclasses.FakeTensorMode():
        return torch.ones(2, 3).t().half().stride()


@program("quick")
def optimizers():
    results = []
    for options in ({}, {"foreach": True}, {"fused": True}):
        model = perceptron()
        results.append(train(model, torch.optim.Adam(model.parameters(), **options)))
    return results


@program("quick")
def autocast_and_checkpoint():
    model, x = perceptron(), torch.randn(4, 8, requires_grad=True)
    for is_reentrant in (True, False):
        with torch.autocast("cpu"):
            y = torch.utils.checkpoint.checkpoint(model, x, use_reentrant=is_reentrant)
        torch.amp.GradScaler("cpu").scale(y.sum()).backward()
    return x.grad


@program("quick")
def recurrent_and_scripted():
    lstm, x = nn.LSTM(4, 4), torch.randn(5, 2, 4)
    packed = nn.utils.rnn.pack_padded_sequence(x, [5, 3])
    return (
        lstm(packed)[0].data,
        torch.jit.trace(lstm, x)(x)[0],
        torch.jit.script(perceptron())(x.view(5, 8)),
    )


@program("quick")
def data_parallel():
    return train(nn.DataParallel(perceptron()).to("cpu")), train(nn.DataParallel(perceptron()))


@program("quick")
def loader_with_workers():
    rows = [torch.eye(2).to_sparse(), torch.ones(2)]
    loader = torch.utils.data.DataLoader(rows, batch_size=None, num_workers=1, timeout=20)
    return [row.to_dense() for row in loader]


@program("quick")
def training_in_a_forked_child():
    return train(perceptron()), in_forked_child(lambda: train(perceptron()))


@program("quick")
def profiler(activities=(torch.profiler.ProfilerActivity.CPU,)):
    with torch.profiler.profile(activities=activities) as profile:
        torch.ones(2) + 1
    return sorted({event.name for event in profile.events() if event.name.startswith("aten::")})


@program("compile")
def dynamo():
    model = perceptron()
    halved = torch.compile(
        lambda x: model(x).true_divide(torch.tensor(2.0)), backend="aot_eager", fullgraph=True
    )
    return train(halved, torch.optim.SGD(model.parameters(), 0.1)), model[0].weight


@program("compile")
def files_and_dlpack_in_a_compiled_function():
    @torch.compile(backend="eager")
    def step(x):
        torch.save(x + 1, "step.pt")
        (batch,) = torch.utils.data.DataLoader([torch.load("step.pt")])
        return batch + torch.from_dlpack(x) + torch.from_dlpack(numpy.ones(2))

    return step(torch.ones(2))


@program("compile")
def inductor():
    function = torch.compile(lambda x: (x.softmax(-1), x.mean(), x @ x.T), fullgraph=True)
    x = torch.randn(8, 8, requires_grad=True)
    results = function(x)
    return results, torch.autograd.grad(results[0][0, 0] + results[2].sum(), x)


@program("compile")
def compiled_optimizer():
    model = perceptron()
    optimizer = torch.optim.SGD(model.parameters(), momentum=0.9)
    optimizer.step = torch.compile(optimizer.step, backend="aot_eager")
    return train(model, optimizer)


@program("compile")
def export():
    class Ratio(nn.Module):
        def forward(self, x):
            return torch.true_divide(x, x.sum()).softmax(-1)

    x = torch.rand(4, 8)
    exported = torch.export.export(Ratio(), (x,)).run_decompositions()
    torch.export.save(exported, "ratio.pt2")
    targets = [str(node.target) for node in exported.graph.nodes]
    return targets, torch.export.load("ratio.pt2").module()(x)


@contextlib.contextmanager
def process_group(backend):
    rank, folder = int(os.environ["RANK"]), Path(sys.argv[1]).parent
    process_group.count = getattr(process_group, "count", 0) + 1
    store = f"file://{folder}/store{process_group.count}"
    dist.init_process_group(backend, store, rank=rank, world_size=2)
    try:
        yield rank
        dist.barrier()
    finally:
        dist.destroy_process_group()


@program("ranks")
def group_with_no_backend():
    with process_group(None) as rank:
        x, objects = torch.full((2,), rank + 1.0), [None, None]
        dist.all_reduce(x)
        dist.broadcast(x, 0, dist.new_group([0, 1]))
        dist.all_gather_object(objects, rank)
        dist.monitored_barrier()
        return (
            x,
            objects,
            dist.get_backend(),
            train(nn.parallel.DistributedDataParallel(perceptron())),
        )


@program("ranks")
def gathers_and_sends():
    with process_group("gloo") as rank:
        x, received = torch.full((2,), rank + 1.0), torch.zeros(2)
        parts, objects = ([torch.zeros(2), torch.zeros(2)], [None, None]) if rank else (None, None)
        dist.gather(x, parts, group_dst=1)
        dist.gather_object(rank, objects, group_dst=1)
        steps = [dist.P2POp(dist.isend, x, 1 - rank), dist.P2POp(dist.irecv, received, 1 - rank)]
        for work in dist.batch_isend_irecv(steps):
            work.wait()
        return parts, objects, received


@program("ranks")
def sharding_and_checkpoints():
    import torch.distributed.checkpoint as dcp
    from torch.distributed.fsdp import fully_shard

    with process_group("gloo"):
        model, other = fully_shard(perceptron()), fully_shard(perceptron())
        losses, folder = train(model), Path(sys.argv[1]).parent / "checkpoint"
        dcp.save(model.state_dict(), checkpoint_id=folder)
        dcp.load(state := other.state_dict(), checkpoint_id=folder)
        return losses, [value.full_tensor() for value in state.values()]


@program("ranks")
def tensors_on_a_mesh():
    from torch.distributed.tensor import Partial, Shard, distribute_tensor

    with process_group(None):
        mesh = dist.init_device_mesh("cpu", (2,))
        x = distribute_tensor(torch.randn(4, 4), mesh, [Shard(1)]).requires_grad_()
        product = x @ x.T
        dropped, _ = torch.native_dropout(product, 0.0, True)
        dropped.sum().backward()
        is_partial = product.placements == (Partial(),)
        return is_partial, dropped.full_tensor(), x.grad.full_tensor(), str(dropped.placements)


@program("ranks")
def sharded_grad_scaler():
    from torch.distributed.fsdp.sharded_grad_scaler import ShardedGradScaler

    with process_group("gloo"):
        model, scaler = perceptron(), ShardedGradScaler("cpu")
        optimizer = torch.optim.SGD(model.parameters())
        for factor in (1.0, float("inf")):
            scaler.scale(model(torch.randn(4, 8)).sum() * factor).backward()
            scaler.step(optimizer)
            scaler.update()
        return scaler.get_scale(), model[0].weight


def llama():
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 16, "intermediate_size": 16, "vocab_size": 32}
    return LlamaForCausalLM(LlamaConfig(num_hidden_layers=1, num_attention_heads=2, **sizes))


@program("libraries")
def transformers_with_a_bias_in_the_mask():
    return llama()(torch.randint(32, (1, 5)), attention_mask=torch.randn(1, 1, 5, 5)).logits


@program("libraries")
def transformers_generate():
    llama().save_pretrained("llama")
    model = type(llama()).from_pretrained("llama")
    return model.generate(torch.randint(32, (2, 5)), max_new_tokens=3, do_sample=True)


@program("libraries")
def diffusers_layers():
    from diffusers.models.activations import GEGLU
    from diffusers.models.normalization import RMSNorm

    model, x = nn.Sequential(GEGLU(8, 8), RMSNorm(8, 1e-6)), torch.randn(4, 8)
    compiled = torch.compile(model, backend="eager", fullgraph=True)
    return train(model), compiled(x), copy.deepcopy(model).to("meta")(x.to("meta")).shape


@program("libraries")
def diffusers_unet():
    from diffusers import UNet2DConditionModel

    unet = UNet2DConditionModel(
        block_out_channels=(8,),
        down_block_types=("CrossAttnDownBlock2D",),
        up_block_types=("CrossAttnUpBlock2D",),
        layers_per_block=1,
        norm_num_groups=4,
        cross_attention_dim=8,
        attention_head_dim=2,
    )
    return unet(torch.randn(1, 4, 8, 8), 3, torch.randn(1, 2, 8)).sample


@program("libraries")
def accelerate_on_the_cpu():
    from accelerate import Accelerator

    accelerator, model = Accelerator(cpu=True), perceptron()
    return train(*accelerator.prepare(model, torch.optim.AdamW(model.parameters())))


# torch and transformers ask whichever accelerator there is for these, which starts it.
@program("starting")
def trainer_on_the_cpu():
    from transformers import Trainer, TrainingArguments

    rows = [{"input_ids": ids, "labels": ids} for ids in torch.randint(32, (4, 5))]
    options = {"use_cpu": True, "max_steps": 2, "save_steps": 1, "disable_tqdm": True}
    for checkpoint in (None, "trained/checkpoint-1"):
        trainer = Trainer(llama(), TrainingArguments("trained", **options), train_dataset=rows)
        with contextlib.redirect_stdout(io.StringIO()):
            trainer.train(checkpoint)
    return trainer.model.lm_head.weight


@program("starting")
def profiler_of_every_device():
    return profiler(None)


@program("starting")
def forked_generator_and_pinned_batches():
    with torch.random.fork_rng():
        drawn = torch.rand(2)
    loader = torch.utils.data.DataLoader(torch.randn(4, 2), 2, num_workers=1, pin_memory=True)
    return drawn, torch.rand(2), list(loader), train(perceptron())


def plain(value):
    if isinstance(value, torch.Tensor):
        return str(value.device), str(value.dtype), value.tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def outcome_of(function):
    torch.manual_seed(0)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            result, error = plain(function()), None
        except Exception:
            result, error = None, traceback.format_exc()
    has_started = hasattr(torch, "npu") and torch.npu.is_initialized()
    return {"result": result, "error": error, "stdout": printed.getvalue(), "started": has_started}


if __name__ == "__main__":
    file, *groups = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        outcomes = {each.__name__: outcome_of(each) for name in groups for each in PROGRAMS[name]}
    Path(file).write_bytes(pickle.dumps(outcomes))
