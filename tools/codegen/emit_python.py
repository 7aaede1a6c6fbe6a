"""Emits the module that registers a file's operators."""

from __future__ import annotations

from . import pysource as py
from .emit_backward import backward_definitions
from .emit_rules import check_body, dtype_sets, kernel_limits, outputs_body
from .model import Entry, Kernel, OperatorFile

Block = list[str]


def _kernel_name(entry: Entry, kernel: Kernel) -> str:
    return f"_{py.identifier(entry)}_{kernel.prototype.name}"


def _constants(entry: Entry) -> Block:
    lines = [f"# {entry.qualified_name}"]
    for kernel in entry.kernels:
        prototype = kernel.prototype
        kind = "AclopKernel" if prototype.interface == "aclop" else "AclnnKernel"
        parameters = [
            f"({py.quoted(p.c_type + '!' * p.is_output)}, {py.quoted(p.name)})"
            for p in prototype.parameters
        ]
        listed = py.wrapped("[", parameters, "],")
        head = f"{_kernel_name(entry, kernel)} = _support.{kind}("
        lines += [head, *py.indented([f"{py.quoted(prototype.name)},", *listed]), ")"]
    for name, dtypes in dtype_sets(entry).items():
        lines += py.wrapped(f"{name} = {{", [f"torch.{dtype}" for dtype in dtypes], "}")
    if entry.is_override:
        lines.append(f"_{py.identifier(entry)}_original = _support.Original()")
    return lines


def _call(entry: Entry, part: str, before: str = "") -> Block:
    return py.wrapped(f"{before}_{py.identifier(entry)}_{part}(", py.forwarded(entry))


def _allocation(entry: Entry) -> Block:
    outputs = ", ".join(output.name for output in entry.schema.outputs)
    return _call(entry, "outputs", f"{outputs} = ") if outputs else []


def _return(entry: Entry) -> str:
    return f"return {', '.join(entry.schema.returns)}".rstrip()


def _launch(entry: Entry, kernel: Kernel) -> Block:
    # Only aclnn kernels take strides.
    read_only = {t.name for t in entry.tensor_inputs if not t.is_mutated and not t.is_optional}
    dense = read_only if kernel.prototype.interface != "aclnn" else set()
    operands = [
        f"{operand}.contiguous()" if operand in dense else py.operand(operand)
        for operand in kernel.operands
    ]
    return [
        *_allocation(entry),
        *py.wrapped(f"{_kernel_name(entry, kernel)}(", operands),
        _return(entry),
    ]


def _choice_of_kernel(entry: Entry) -> Block:
    lines = []
    for kernel in entry.kernels:
        socs = py.tuple_of([py.quoted(soc) for soc in kernel.socs])
        terms = [f"_support.soc_family() in {socs}"] if kernel.socs else []
        lines += py.conditional("if", terms, _launch(entry, kernel))
    return lines


def _real_body(entry: Entry, check: Block) -> Block:
    lines = []
    if entry.is_override:
        tensors = ", ".join(tensor.name for tensor in entry.tensor_inputs)
        original = _call(entry, "original", "return ")
        lines += py.conditional("if", [f"_support.needs_torch_npu({tensors})"], original)
    lines += check
    if not entry.compose:
        lines += _choice_of_kernel(entry)
        if all(kernel.socs for kernel in entry.kernels):
            socs = [py.quoted(soc) for kernel in entry.kernels for soc in kernel.socs]
            lines += py.wrapped("_support.wrong_soc(", [py.quoted(entry.qualified_name), *socs])
        return lines
    if entry.kernels:
        terms = kernel_limits(entry)
        if entry.accepts:
            terms.append(f"{py.reference(entry.accepts)}({', '.join(py.forwarded(entry))})")
        lines += py.conditional("if", terms, _choice_of_kernel(entry))
    return lines + py.wrapped(f"return {py.reference(entry.compose)}(", py.forwarded(entry))


def _definitions(entry: Entry) -> list[Block]:
    name, result = py.identifier(entry), py.result_annotation(entry)
    blocks, check = [_constants(entry)], []
    if body := check_body(entry):
        blocks.append(py.definition(f"_{name}_check", entry, "None", body))
        check = _call(entry, "check")
    if entry.schema.outputs:
        blocks.append(py.definition(f"_{name}_outputs", entry, "Any", outputs_body(entry)))
    fake = [*check, *_allocation(entry), _return(entry)]
    blocks.append(py.definition(f"_{name}_fake", entry, result, fake))
    blocks.append(py.definition(f"_{name}_real", entry, result, _real_body(entry, check)))
    return blocks + backward_definitions(entry)


def _operator(entry: Entry) -> Block:
    name = py.identifier(entry)
    fields = [
        f"namespace={py.quoted(entry.namespace)}",
        f"schema={py.quoted(entry.schema.text)}",
        f"kernel=_{name}_real",
        f"fake=_{name}_fake",
    ]
    if entry.is_override:
        fields.append(f"original=_{name}_original")
    if entry.backward:
        fields += [f"setup_context=_{name}_setup", f"backward=_{name}_gradients"]
    return ["_support.Operator(", *py.indented(f"{field}," for field in fields), "),"]


def _header(file: OperatorFile) -> Block:
    modules = sorted({function.module for entry in file.entries for function in entry.functions})
    return [
        f"# Generated from {py.quoted(file.name)} by torch_ascend_ops. Do not edit.",
        "# ruff: noqa: E501, F401, I001, RUF100, SIM102",
        "# fmt: off",
        "from __future__ import annotations",
        "",
        "from collections.abc import Sequence",
        "from typing import Any",
        "",
        "import torch",
        "from torch import Tensor",
        "",
        "import torch_ascend_ops._operator as _support",
        *(f"import {module} as {py.module_alias(module)}" for module in modules),
    ]


def python_module(file: OperatorFile) -> str:
    operators = [line for entry in file.entries for line in _operator(entry)]
    blocks = [
        _header(file),
        *(block for entry in file.entries for block in _definitions(entry)),
        ["OPERATORS = (", *py.indented(operators), ")"],
    ]
    return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"
