"""The entry point of `torch.compile(backend="ascend")`."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch._dynamo.utils
import torch._inductor.config
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.partitioners import default_partition
from torch._guards import TracingContext
from torch.autograd import forward_ad
from torch.fx import Graph, GraphModule

from _torch_ascend_ops_boot import lifecycle

from .. import _startup
from .._common.torch_internals import boxed
from .._dispatcher import registry
from .._generated.native_functions import OPERATORS
from .._patches import npu_strides
from . import capture, randomness
from .after_aot import batch_norm, buffers, fills, mutations, updates, views, waste
from .before_aot.aliasing import Aliasing, obstacle_in_call
from .before_aot.as_written import as_written
from .before_aot.fuse import fuse
from .before_aot.layouts import Layouts
from .ledger import Ledger, Rewrite, ledger_of_this_trace
from .lowering import lower, overrides_are_on
from .report import Listing, left_to_eager, logger


def _graph_modules(module: GraphModule) -> list[GraphModule]:
    """The branches of torch.cond and the like are modules of their own."""
    return [part for part in module.modules() if isinstance(part, GraphModule)]


def _then_once(run: Callable[[list[Any]], Any], after: Callable[[], None]) -> Callable[..., Any]:
    """A boxed graph whose first call is followed by `after`."""
    pending = [after]

    def call(inputs: list[Any]) -> Any:
        outputs = run(inputs)
        if pending:
            pending.clear()
            after()
        return outputs

    call._boxed_call = True  # type: ignore[attr-defined]
    return call


class _Compiler:
    """What AOTAutograd calls for one graph of Dynamo's."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # Of the forward graph's outputs. The others are saved for the backward pass.
        self._returned = 0

    def partition(self, joint: GraphModule, inputs: Sequence[Any], **settings: Any) -> Any:
        # Before the masks are saved for the backward pass, and so look like results.
        waste.remove_waste(joint.graph, self._ledger, is_joint=True)
        updates.save_no_running_statistics(joint.graph)
        self._returned = settings["num_fwd_outputs"]
        # The min-cut partitioner recomputes what it expects a code generator to fuse.
        return randomness.partition(joint, lambda: default_partition(joint, inputs, **settings))

    def compile(self, kind: str, module: GraphModule, _inputs: Sequence[Any]) -> Callable[..., Any]:
        for part in _graph_modules(module):
            self._rewrite(part.graph)
        if kind == "backward":
            # Only Inductor writes over saved tensors, which forbids a later `retain_graph=True`.
            metadata: Any = TracingContext.get().fw_metadata
            metadata.bw_donated_idxs = []
        wrap = self._capturer(kind, module.graph)
        for part in _graph_modules(module):
            if self._ledger.allows(Rewrite.CAPTURE):
                randomness.take_captured_seeds(part.graph)
            lower(part.graph)
            part.recompile()
        logger.info("%s graph:\n%s", kind, Listing(module.graph))
        # The first call logs what each operator replays, and the table comes after that.
        return _then_once(wrap(boxed(module)), self._ledger.log_table)

    def _rewrite(self, graph: Graph) -> None:
        waste.remove_waste(graph, self._ledger)
        batch_norm.keep_on_device(graph)
        views.relax_views(graph)
        if self._ledger.allows(Rewrite.IN_PLACE):
            rewrites = [fills.fill_in_place, fills.where_to_fill, mutations.unwrap]
            rewrites += [updates.update_in_place, updates.update_running_statistics]
            buffers.reuse_buffers(graph, self._ledger, rewrites)

    def _capturer(self, kind: str, graph: Graph) -> Callable[[Any], Any]:
        subject = f"the {kind} graph"
        if not self._ledger.allows(Rewrite.CAPTURE):
            return lambda run: run
        if reason := capture.obstacle(graph):
            self._ledger.declined(Rewrite.CAPTURE, subject, reason)
            return lambda run: run
        inputs = graph.find_nodes(op="placeholder")
        if kind == "backward":
            fixed = {index for index, node in enumerate(inputs) if "tangents" not in node.name}
        else:
            metadata: Any = TracingContext.get().fw_metadata
            fixed = set(metadata.static_input_indices)
        fixed |= capture.written_inputs(graph)
        copied = {"forward": self._returned, "backward": 0}.get(kind, sys.maxsize)
        device = capture.device_of(graph)
        randomness.give_seeds_on_the_npu(graph)
        return lambda run: capture.Captured(run, subject, device, fixed, copied, self._ledger)


def _through_aot_autograd(module: GraphModule, inputs: Sequence[Any], ledger: Ledger) -> Any:
    ours = _Compiler(ledger)
    compiler = aot_autograd(
        fw_compiler=functools.partial(ours.compile, "forward"),
        bw_compiler=functools.partial(ours.compile, "backward"),
        inference_compiler=functools.partial(ours.compile, "inference"),
        partition_fn=ours.partition,
        keep_inference_input_mutations=True,
    )
    # The second version bakes in the traced strides, which torch_npu's results need not have.
    first_version = torch._inductor.config.patch(enable_auto_functionalized_v2=False)
    with first_version, randomness.tracing_every_draw():
        return compiler(module, inputs)


def backend(
    module: GraphModule,
    example_inputs: Sequence[Any],
    mode: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> Any:
    ledger = ledger_of_this_trace(mode, options)
    aliasing = Aliasing(module)
    written = aliasing.written_inputs

    def obstacle(inputs: Sequence[Any]) -> str | None:
        return obstacle_in_call(inputs, written) if written else None

    layouts, eager = Layouts(module, aliasing), as_written(module)
    reason = aliasing.obstacle() or layouts.obstacle() or randomness.obstacle(module)
    if reason := reason or obstacle(example_inputs):
        left_to_eager(reason)
        return eager.forward
    layouts.relax_views()
    lay_out = layouts.of_results()
    is_fused = fuse(module, aliasing, ledger)
    try:
        compiled = _through_aot_autograd(module, example_inputs, ledger)
    except randomness.UntraceableSeedError as error:
        left_to_eager(str(error))
        return eager.forward

    def run(*inputs: Any) -> Any:
        # A lowered operator goes round the dispatcher, which is where tangents are computed.
        reason = "forward-mode AD is on" if forward_ad._current_level >= 0 else obstacle(inputs)
        if is_fused and not overrides_are_on():
            reason = "this package's overrides are off"
        if reason:
            left_to_eager(reason)
            return eager(*inputs)
        return lay_out(compiled(*inputs))

    return run


def _install_substitutes() -> None:
    """Dynamo loads this module before it traces anything for us."""
    try:
        from .before_aot import box_loss
    except (ImportError, RuntimeError):
        # torchvision is absent, or was built for another torch.
        return
    box_loss.install()


_startup.start()
npu_strides.use_for(lambda compiler: getattr(compiler, "compiler_fn", compiler) is backend)
if lifecycle.torch_npu_is_ready():
    # Also with the overrides off, or tracing would lose npu_ciou's gradient.
    registry.add_gradients(OPERATORS)
_install_substitutes()
