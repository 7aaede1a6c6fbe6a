"""Turns operator specs into the steps that a run takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ._errors import ErrorCode, PipelineFault, require
from ._kernels import FUSED_CHAIN, KERNELS
from .types import TensorLayout

SOURCE = "ExternalSource"
_GRAPH = ErrorCode.H_PIPELINE_ERROR


class OpSpec:
    def __init__(self, name: str) -> None:
        self._name = name
        self._inputs: list[str] = []
        self._outputs: list[str] = []
        self._arguments: dict[str, Any] = {}

    def AddInput(self, name: str, device: str = "cpu") -> OpSpec:
        self._inputs.append(name)
        return self

    def AddOutput(self, name: str, device: str = "cpu") -> OpSpec:
        self._outputs.append(name)
        return self

    def AddArg(self, name: str, value: Any, overwrite: bool = True) -> OpSpec:
        if overwrite or name not in self._arguments:
            self._arguments[name] = list(value) if isinstance(value, list | tuple) else value
        return self


@dataclass(frozen=True)
class Step:
    operator: str
    inputs: tuple[str, ...]
    arguments: dict[str, Any]


# Each step under the name of its output.
Steps = dict[str, Step]


def declared_steps(specs: Sequence[OpSpec]) -> Steps:
    steps: Steps = {}
    for spec in specs:
        name, inputs = spec._name, int(spec._name != SOURCE)
        require(name == SOURCE or name in KERNELS, _GRAPH, f"no operator is named {name!r}")
        counts = (len(spec._inputs), len(spec._outputs))
        require(counts == (inputs, 1), _GRAPH, f"{name} has {inputs} inputs and 1 output")
        output = spec._outputs[0]
        require(output not in steps, _GRAPH, f"two operators give {output!r}")
        steps[output] = Step(name, tuple(spec._inputs), dict(spec._arguments))
    return steps


def needed_steps(steps: Steps, outputs: Sequence[str]) -> Steps:
    """Those that lead to an output, each after its input."""
    require(outputs, _GRAPH, "the pipeline has no outputs")
    inputs_of: dict[str, tuple[str, ...]] = {}
    pending = list(outputs)
    while pending:
        name = pending.pop()
        require(name in steps, _GRAPH, f"no operator in the list of specs gives {name!r}")
        if name not in inputs_of:
            inputs_of[name] = steps[name].inputs
            pending += steps[name].inputs
    try:
        return {name: steps[name] for name in TopologicalSorter(inputs_of).static_order()}
    except CycleError as error:
        raise PipelineFault(_GRAPH, f"the graph has a cycle: {error.args[1]}") from None


def fused_steps(steps: Steps, outputs: Sequence[str]) -> Steps:
    """Join each ToTensor, ResizeCrop and Normalize whose inner results nothing else reads."""
    readers = Counter([*outputs, *(name for step in steps.values() for name in step.inputs)])

    def private_input(step: Step, operator: str) -> Step | None:
        producer = steps[step.inputs[0]]
        return producer if producer.operator == operator and readers[step.inputs[0]] == 1 else None

    fused = dict(steps)
    for name, last in steps.items():
        if (
            last.operator == "Normalize"
            and (middle := private_input(last, "ResizeCrop"))
            and (first := private_input(middle, "ToTensor"))
            and first.arguments.get("layout", TensorLayout.NCHW) == TensorLayout.NCHW
        ):
            fused[name] = Step(FUSED_CHAIN, first.inputs, middle.arguments | last.arguments)
    return needed_steps(fused, outputs)
