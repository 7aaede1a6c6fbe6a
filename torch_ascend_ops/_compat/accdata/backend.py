"""What is a native module in accdata: tensors, specs, and the pipeline that runs them."""

from __future__ import annotations

import contextlib
import ctypes
import logging
import sys
from collections.abc import Iterator, Mapping, Sequence

import torch

from torch_ascend_ops._common.torch_internals import torch_symbol

from . import types
from ._errors import ErrorCode, PipelineFault, require
from ._graph import SOURCE, OpSpec, Steps, declared_steps, fused_steps, needed_steps
from ._kernels import KERNELS
from ._tensor import Tensor, TensorList
from .data_node import DataNode
from .types import TensorDataType, TensorLayout

__all__ = [
    "ErrorCode",
    "OpSpec",
    "Pipeline",
    "SetLogLevel",
    "Tensor",
    "TensorDataType",
    "TensorLayout",
    "TensorList",
    "new_instance",
    "new_op",
    "new_tensorlist",
    "types",
]

_log = logging.getLogger("accdata")
_LOG_LEVELS = ("debug", "info", "warn", "error")
_LIMITED_BY_BATCH_SIZE = ("ToTensor", "ResizeCrop")
_set_own_threads = ctypes.CFUNCTYPE(None, ctypes.c_int)(torch_symbol("omp_set_num_threads"))


@contextlib.contextmanager
def _at_most_threads(count: int) -> Iterator[None]:
    """Only for this thread, unlike torch.set_num_threads. Never more: a forked worker would hang."""
    previous = torch.get_num_threads()
    _set_own_threads(min(count, previous))
    try:
        yield
    finally:
        _set_own_threads(previous)


class Pipeline:
    def __init__(self, batch_size: int, num_threads: int, queue_depth: int, fuse: bool) -> None:
        for name, value, least, most in (
            ("batch_size", batch_size, 1, 1024),
            ("num_threads", num_threads, 1, 2**31 - 1),
            ("queue_depth", queue_depth, 2, 128),
        ):
            if not isinstance(value, int):
                raise TypeError(f"{name} must be an int, not {type(value).__name__}")
            if not least <= value <= most:
                raise ValueError(f"{name} must be {least} to {most}, not {value}")
        self._batch_size, self._num_threads, self._fuse = batch_size, num_threads, fuse
        self._sources: list[str] = []
        self._outputs: list[str] = []
        self._steps: Steps = {}
        self._failure: str | None = None

    def _build(self, specs: Sequence[OpSpec], outputs: Sequence[DataNode | str]) -> None:
        require(not self._steps, ErrorCode.H_PIPELINE_STATE_ERROR, "the pipeline is built already")
        names = [node.name if isinstance(node, DataNode) else node for node in outputs]
        declared = declared_steps(specs)
        steps = needed_steps(declared, names)
        self._sources = [name for name, step in declared.items() if step.operator == SOURCE]
        self._outputs, self._steps = names, fused_steps(steps, names) if self._fuse else steps
        _log.debug("built %s", ", ".join(step.operator for step in self._steps.values()))

    def Build(self, specs: Sequence[OpSpec], outputs: Sequence[DataNode | str]) -> ErrorCode:
        try:
            self._build(specs, outputs)
        except PipelineFault as fault:
            _log.error("%s", fault)
            return fault.code
        return ErrorCode.H_OK

    def _check_feed(self, inputs: Mapping[str, TensorList]) -> None:
        state = ErrorCode.H_PIPELINE_STATE_ERROR
        require(self._steps, state, "the pipeline is not built")
        require(not self._failure, state, f"an earlier run failed: {self._failure}")
        for name in inputs:
            cause = f"{name!r} is no external source; there are {self._sources}"
            require(name in self._sources, ErrorCode.H_PIPELINE_ERROR, cause)
        for name, step in self._steps.items():
            if step.operator == SOURCE:
                require(name in inputs, ErrorCode.H_SINGLEOP_ERROR, f"{name!r} was not fed")

    def _compute(self, values: dict[str, TensorList]) -> None:
        for name, step in self._steps.items():
            if step.operator == SOURCE:
                continue
            tensors = values[step.inputs[0]]
            try:
                if step.operator in _LIMITED_BY_BATCH_SIZE:
                    cause = f"{len(tensors)} tensors exceed the batch_size, {self._batch_size}"
                    require(len(tensors) <= self._batch_size, ErrorCode.H_SINGLEOP_ERROR, cause)
                values[name] = KERNELS[step.operator](tensors, step.arguments)
            except PipelineFault as fault:
                self._failure = f"{step.operator}: {fault}"
                raise PipelineFault(fault.code, self._failure) from None

    def Run(self, inputs: Mapping[str, TensorList], copy: bool) -> tuple[TensorList, ...]:
        values = {
            name: TensorList(map(Tensor._cloned, tensors)) if copy else tensors
            for name, tensors in inputs.items()
        }
        try:
            self._check_feed(inputs)
            with _at_most_threads(self._num_threads):
                self._compute(values)
        except PipelineFault as fault:
            # Callers match this text, so the cause is chained to it.
            raise RuntimeError(f"Pipeline run failed with error code: {fault.code:d}") from fault
        return tuple(values[name] for name in self._outputs)


def new_instance(batch_size: int, num_threads: int, queue_depth: int, fuse: bool) -> Pipeline:
    return Pipeline(batch_size, num_threads, queue_depth, fuse)


def new_op(name: str) -> OpSpec:
    return OpSpec(name)


def new_tensorlist(batchSize: int) -> TensorList:
    return TensorList(Tensor() for _ in range(batchSize))


def SetLogLevel(level: str = "info") -> None:
    """Sets the level of the `accdata` logger."""
    if level.lower() in _LOG_LEVELS:
        _log.setLevel(level.upper())
    else:
        print(f"accdata: the log level {level!r} is not one of {_LOG_LEVELS}", file=sys.stderr)
