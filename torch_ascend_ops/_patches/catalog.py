"""The registry of patches. Code changes another library only through an entry of this file."""

from __future__ import annotations

from _torch_ascend_ops_boot.versions import SUPPORTED

from .patch import Patch, Scope

STOCK_METHODS = Patch(
    Scope.ANY,
    tuple(
        f"torch:Tensor._stock_new_{kind}"
        for kind in ("empty", "empty_strided", "full", "ones", "tensor", "zeros")
    ),
    "Second names for torch's own Tensor.new_* methods. Our code calls these, since a program "
    "may wrap the first.",
    adds=True,
)
PRECISION_SETTERS = Patch(
    Scope.HOST,
    ("torch._C:_set_float32_matmul_precision", "torch._C:_set_fp32_precision_setter"),
    "A reduced float32 precision of the CPU must not reach the host kernels. We note each change, "
    "since asking at each launch would be slow.",
)
CONJUGATES = Patch(
    Scope.HOST,
    (
        *(
            f"torch:ops.aten.{name}.{overload}"
            for name in ("dot", "vdot", "mm", "bmm", "addmm", "baddbmm")
            for overload in ("default", "out")
        ),
        *("torch:ops.aten.addmm_.default", "torch:ops.aten.baddbmm_.default"),
    ),
    "torch_npu drops an operand's conjugation, since CANN refuses complex products. We apply it "
    "first, so that such a call has the right value where it goes on.",
)

_NEWEST = ("2.14",)
_C10D = "torch.distributed.distributed_c10d"

MODULE_TO = Patch(
    Scope.CPU,
    ("torch.nn.modules.module:Module.to",),
    "torch_npu's replacement ignores channels_last_3d. A module that stays off the npu gets torch's.",
)
LOAD = Patch(
    Scope.CPU,
    ("torch:load",),
    "torch_npu's replacement reads no .safetensors file, ignores MAP_SHARED, and prints warnings "
    "on stdout. It is used once the npu has started, except for those two kinds of call.",
)
FROM_DLPACK = Patch(
    Scope.CPU,
    ("torch:from_dlpack", "torch.utils.dlpack:from_dlpack"),
    "torch_npu's replacement takes neither `device` nor `copy`.",
)
REDUCE_TENSOR = Patch(
    Scope.CPU,
    ("torch.multiprocessing.reductions:reduce_tensor",),
    "torch_npu's replacement cannot send a sparse tensor to another process.",
)
OLDER_COPIES = Patch(
    Scope.CPU,
    (
        "torch:to_dlpack",
        "torch.utils.dlpack:to_dlpack",
        "torch.nn.attention.flex_attention:_validate_device",
        "torch._decomp.decompositions:_max_unpoolnd",
    ),
    "torch_npu's replacements drop options and checks. A call with no npu tensor gets torch's.",
)
STORAGE_COPY = Patch(
    Scope.CPU,
    ("torch.storage:TypedStorage._deepcopy",),
    "torch_npu's replacement takes a meta storage for one on the npu.",
)
DEVICE_STARTERS = Patch(
    Scope.CPU,
    (
        "torch.optim.optimizer:_get_foreach_kernels_supported_devices",
        "torch.utils.data.dataloader:_MultiProcessingDataLoaderIter.__init__",
        "torch.serialization:_legacy_save",
    ),
    "torch_npu's replacements start the npu, which fails in a forked child, or print advice about "
    "it. They are used once it has started.",
)
SHOW_WARNING = Patch(
    Scope.CPU,
    ("warnings:showwarning",),
    "torch_npu's replacement undoes an earlier logging.captureWarnings. It keeps its own warnings.",
)
WARNING_FILTERS = Patch(
    Scope.CPU,
    ("warnings:filters",),
    "torch_npu puts a filter for FutureWarning ahead of the program's, and of -W. We remove it.",
)
ERROR_CODE_AT_EXIT = Patch(
    Scope.CPU,
    ("torch_npu.utils._error_code:_except_handler.handle_exception",),
    "After any uncaught exception, it prints an error code on stdout. It does so once the npu has "
    "started.",
)
DATA_PARALLEL = Patch(
    Scope.CPU,
    (
        "torch.nn.parallel.data_parallel:DataParallel.__init__",
        "torch.nn.parallel.data_parallel:DataParallel.forward",
    ),
    "Beside an accelerator, it refuses a module on the CPU. Such a module is simply called.",
)
HAS_BFLOAT16 = Patch(
    Scope.CPU,
    ("torch_npu.npu:is_bf16_supported",),
    "It starts the npu, and activation checkpointing calls it even for CPU tensors. "
    "Until then, the chip's name gives the answer.",
)
META_CONVOLUTION = Patch(
    Scope.CPU,
    ("torch:ops.aten._convolution",),
    "torch_npu's Meta kernel knows only plain two-dimensional convolutions. We register another.",
    SUPPORTED[1:],
)
TRUE_DIVIDE = Patch(
    Scope.CPU,
    ("torch:ops.aten.true_divide", "torch:ops.aten.true_divide_"),
    "torch_npu gives them CPU kernels, so tracing does not turn them into `div`, and compiled "
    "code loses their gradient. We register kernels that call `div`.",
    _NEWEST,
)
CPU_INDUCTOR = Patch(
    Scope.CPU,
    ("torch:_TorchCompileInductorWrapper.__call__",),
    "torch_npu's replacement loads patches of Inductor that break CPU graphs.",
)
DYNAMO_STREAMS = Patch(
    Scope.CPU,
    tuple(
        f"torch._dynamo.variables.streams:SymbolicStreamState.{method}"
        for method in ("__init__", "cur_stream", "enter_stream")
    ),
    "Dynamo starts the npu at each compilation, to ask for its stream. It waits for code that uses one.",
    _NEWEST,
)
DEFAULT_BACKEND = Patch(
    Scope.CPU,
    (f"{_C10D}:BackendConfig.__init__",),
    "Beside an accelerator, a group with no named backend serves only that device. It gets Gloo too.",
)
GATHER = Patch(
    Scope.CPU,
    ("torch.distributed:gather", f"{_C10D}:gather"),
    "torch_npu's replacement takes neither `group_dst` nor `dst=None`. CPU tensors get torch's.",
)
GATHER_OBJECT = Patch(
    Scope.CPU,
    ("torch.distributed:gather_object", f"{_C10D}:gather_object"),
    "torch_npu's replacement is an older copy. A group that sends objects by Gloo gets torch's.",
)
BATCHED_SENDS = Patch(
    Scope.CPU,
    ("torch.distributed:batch_isend_irecv", f"{_C10D}:batch_isend_irecv"),
    "torch_npu's replacement is an older copy. CPU tensors get torch's.",
)
DEFAULT_MESH = Patch(
    Scope.CPU,
    ("torch.distributed.fsdp._fully_shard._fully_shard:_init_default_mesh",),
    "fully_shard picks a mesh of npus even where the process group has only Gloo.",
    _NEWEST,
)
SHARDED_SCALER = Patch(
    Scope.CPU,
    ("torch.distributed.fsdp.sharded_grad_scaler:ShardedGradScaler",),
    "torch_npu's replacement starts the npu and prints on stdout. `device='cpu'` gets torch's.",
    _NEWEST,
)
CHECKPOINT_LOADER = Patch(
    Scope.CPU,
    ("torch.distributed.checkpoint.filesystem:_OverlappingCpuLoader",),
    "Saving a distributed checkpoint starts the npu, to ask for its stream.",
)
AUTOGRAD_THREADS = Patch(
    Scope.CPU,
    ("torch.autograd:_engine_run_backward", "torch_npu._C:_npu_init"),
    "A backward pass starts a thread for each device, after which no forked child can run one. "
    "The npu's threads wait for it to start.",
    _NEWEST,
)
DIFFUSERS_LAYERS = Patch(
    Scope.CPU,
    (
        "diffusers.models.activations:GEGLU.forward",
        "diffusers.models.normalization:RMSNorm.forward",
    ),
    "They call npu operators, whatever the device. Seen in diffusers 0.44.",
)
TRANSFORMERS_ATTENTION = Patch(
    Scope.CPU,
    ("transformers.integrations.sdpa_attention:sdpa_attention_forward",),
    "It turns an additive mask into a boolean one, whatever the device. Seen in transformers 5.27.",
)
# We keep torch's own value of each of these targets.
REPLACED_BY_TORCH_NPU = (
    *(MODULE_TO, LOAD, FROM_DLPACK, REDUCE_TENSOR, OLDER_COPIES, STORAGE_COPY, DEVICE_STARTERS),
    *(SHOW_WARNING, CPU_INDUCTOR, GATHER, GATHER_OBJECT, BATCHED_SENDS, SHARDED_SCALER),
)
QUEUE_SWITCH = Patch(
    Scope.HOST,
    ("torch_npu._C:_npu_set_task_queue_enable",),
    "torch_npu makes its task queue only as the device starts. Turned on later, the queue would "
    "drop all work, so we warn and leave it off. A release that lacks the switch is left alone.",
)
