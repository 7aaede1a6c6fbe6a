"""The pipeline that users build and run."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from . import backend
from ._errors import PipelineFault
from .data_node import DataNode


def _check_list(what: str, values: object, kinds: tuple[type, ...]) -> None:
    if not isinstance(values, list) or not all(isinstance(value, kinds) for value in values):
        raise TypeError(f"{what} must be a list of {' or '.join(kind.__name__ for kind in kinds)}")


class Pipeline:
    _current: ClassVar[Pipeline | None] = None

    def __init__(
        self,
        batch_size: int = 1,
        queue_depth: int = 2,
        num_threads: int = 1,
        auto_fuse: bool = True,
    ) -> None:
        self._backend = backend.new_instance(batch_size, num_threads, queue_depth, auto_fuse)
        self._batch_size, self._queue_depth, self._num_threads = (
            batch_size,
            queue_depth,
            num_threads,
        )
        self._node_count = 0
        self._outputs: list[DataNode | str] | None = None

    def __enter__(self) -> Pipeline:
        Pipeline._current = self
        return self

    def __exit__(self, *exception: object) -> None:
        """The pipeline stays current: accdata lets operators be added after the block."""

    @property
    def batch_size(self) -> int:
        return self._batch_size

    @property
    def queue_depth(self) -> int:
        return self._queue_depth

    @property
    def num_threads(self) -> int:
        return self._num_threads

    @staticmethod
    def get_current() -> Pipeline | None:
        return Pipeline._current

    def create_datanode(self, name: str, device: str = "cpu") -> DataNode:
        self._node_count += 1
        return DataNode(f"{name}_{self._node_count}", device, self)

    def set_outputs(self, *outputs: DataNode | str) -> None:
        self._outputs = list(outputs)

    def build(self, specs: list[backend.OpSpec], output_data_nodes: Any = None) -> None:
        outputs = self._outputs if output_data_nodes is None else output_data_nodes
        _check_list("specs", specs, (backend.OpSpec,))
        _check_list("output_data_nodes", outputs, (DataNode, str))
        try:
            self._backend._build(specs, outputs or [])
        except PipelineFault as fault:
            raise RuntimeError(
                f"Accdata backend runtime error: ErrorCode.{fault.code.name}! "
                f"({fault.code:d}: {fault})"
            ) from None

    def run(self, /, **inputs: backend.TensorList) -> tuple[backend.TensorList, ...]:
        for name, value in inputs.items():
            if not isinstance(value, backend.TensorList):
                raise TypeError(
                    f"{name} is a {type(value).__name__}; to_accdata_tensorlist makes a TensorList"
                )
        return self._backend.Run(inputs, False)


def pipeline_def(fn: Callable[..., Any] | None = None, **settings: Any) -> Callable[..., Any]:
    """Decorates a function that returns `(input_nodes, op_specs, outputs)`.

    Calling the result gives `(built_pipeline, input_nodes)`. Keywords that the function does not
    declare go to `Pipeline`.
    """
    if fn is None:
        return functools.partial(pipeline_def, **settings)
    declared = inspect.signature(fn).parameters

    @functools.wraps(fn)
    def make(*args: Any, **keywords: Any) -> tuple[Pipeline, Any]:
        others = {name: keywords.pop(name) for name in list(keywords) if name not in declared}
        if unknown := others.keys() - inspect.signature(Pipeline).parameters.keys():
            raise AssertionError(f"neither the function nor Pipeline takes {sorted(unknown)}")
        with Pipeline(**settings | others) as pipeline:
            graph = fn(*args, **keywords)
        if not isinstance(graph, tuple) or len(graph) != 3:
            raise RuntimeError("a pipeline_def function returns (input_nodes, op_specs, outputs)")
        try:
            pipeline.build(*graph[1:])
        except TypeError as error:
            raise RuntimeError(f"a pipeline_def function returned a wrong tuple: {error}") from None
        return pipeline, graph[0]

    return make
