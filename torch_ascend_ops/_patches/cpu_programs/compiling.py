"""torch.compile of CPU graphs."""

from __future__ import annotations

import collections
import importlib
import sys
from collections.abc import Callable
from typing import Any

import torch

from .. import catalog
from .originals import restore
from .replaced import has_npu_tensor, npu_has_started
from .reporting import report

_GRAPH_INPUTS = "torch._dynamo.graph_bytecode_inputs"


def _compiles_for_npu(wrapper: Any, module: Any, inputs: Any, **options: Any) -> bool:
    if has_npu_tensor(inputs):
        return True
    if torch.__version__ >= "2.14":
        report(
            "torch.compile",
            "that has Triton, torch_npu's patches of Inductor break CPU graphs that reduce or "
            "multiply. Call torch_npu.utils._dynamo.disable_register_inductor_npu() first.",
        )
    else:
        # Inductor loads this only while it knows no device, and torch_npu has told it of one.
        importlib.import_module("torch._inductor.codegen.cpu_device_op_overrides")
    return False


def _track_streams(original: Callable[..., None], state: Any) -> None:
    if npu_has_started():
        original(state)
    else:
        sys.modules[_GRAPH_INPUTS].reset_user_object_tracking()
        state.cur_stream_stack = collections.deque()


def _use_stream(original: Callable[..., Any], state: Any, *args: Any, **kwargs: Any) -> Any:
    if not state.cur_stream_stack and torch.accelerator.is_available():
        torch.get_device_module().init()
        # The current stream has to be the first of these.
        if sys.modules[_GRAPH_INPUTS].has_user_objects():
            raise torch._dynamo.exc.RestartAnalysis(restart_reason="the npu has started")
        type(state).__init__(state)
    return original(state, *args, **kwargs)


def install() -> None:
    restore(catalog.CPU_INDUCTOR, unless=_compiles_for_npu)
    catalog.DYNAMO_STREAMS.wrap(_track_streams, only="__init__")
    catalog.DYNAMO_STREAMS.wrap(_use_stream, only="cur_stream")
    catalog.DYNAMO_STREAMS.wrap(_use_stream, only="enter_stream")
