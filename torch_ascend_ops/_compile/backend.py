"""The entry point of `torch.compile(backend="ascend")`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch._inductor.config
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.partitioners import default_partition
from torch.autograd import forward_ad
from torch.fx import Graph, GraphModule

from _torch_ascend_ops_boot import lifecycle

from .. import _startup
from .._common.torch_internals import boxed
from .._ops import npu_ciou
from .aliasing import Aliasing, obstacle_in_call
from .lowering import lower
from .report import Listing, left_to_eager, logger
from .rewrites import batch_norm, buffers, causal_masks, fills, mutations, views


def _transform(graph: Graph) -> None:
    causal_masks.share_causal_masks(graph)
    batch_norm.keep_on_device(graph)
    views.relax_views(graph)
    buffers.reuse_buffers(graph, [fills.fill_in_place, fills.where_to_fill, mutations.unwrap])
    lower(graph)


def _compile(kind: str, module: GraphModule, _example_inputs: Sequence[Any]) -> Callable[..., Any]:
    # The branches of torch.cond and the like are modules of their own.
    for part in module.modules():
        if isinstance(part, GraphModule):
            _transform(part.graph)
            part.recompile()
    logger.info("%s graph:\n%s", kind, Listing(module.graph))
    return boxed(module)


def _partition(joint: GraphModule, inputs: Sequence[Any], **settings: Any) -> Any:
    # Before the masks are saved for the backward pass, and so look like results.
    causal_masks.share_causal_masks(joint.graph)
    # The min-cut partitioner recomputes what it expects to be fused, and nothing is fused here.
    return default_partition(joint, inputs, **settings)


def _through_aot_autograd(module: GraphModule, example_inputs: Sequence[Any]) -> Any:
    compiler = aot_autograd(
        fw_compiler=functools.partial(_compile, "forward"),
        bw_compiler=functools.partial(_compile, "backward"),
        inference_compiler=functools.partial(_compile, "inference"),
        partition_fn=_partition,
        keep_inference_input_mutations=True,
    )
    # The second version bakes in the traced strides, which torch_npu's results need not have.
    with torch._inductor.config.patch(enable_auto_functionalized_v2=False):
        return compiler(module, example_inputs)


def backend(module: GraphModule, example_inputs: Sequence[Any], **settings: Any) -> Any:
    if settings:
        raise ValueError(f'The "ascend" backend takes no mode and no options, but got {settings}')
    aliasing = Aliasing(module)
    written = aliasing.written_inputs

    def obstacle(inputs: Sequence[Any]) -> str | None:
        return obstacle_in_call(inputs, written) if written else None

    if reason := aliasing.obstacle() or obstacle(example_inputs):
        left_to_eager(reason)
        return module.forward
    compiled = _through_aot_autograd(module, example_inputs)

    def run(*inputs: Any) -> Any:
        # A lowered operator goes round the dispatcher, which is where tangents are computed.
        reason = "forward-mode AD is on" if forward_ad._current_level >= 0 else obstacle(inputs)
        if reason:
            left_to_eager(reason)
            return module(*inputs)
        return compiled(*inputs)

    return run


def _install_substitutes() -> None:
    """Dynamo loads this module before it traces anything for us."""
    try:
        from .rewrites import box_loss
    except (ImportError, RuntimeError):
        # torchvision is absent, or was built for another torch.
        return
    box_loss.install()


_startup.start()
if lifecycle.torch_npu_is_ready():
    # Also with the overrides off, or tracing would lose that gradient.
    npu_ciou.expose_gradient()
_install_substitutes()
