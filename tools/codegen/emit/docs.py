"""Emits the reference page of a file's operators."""

from __future__ import annotations

from ..model import Entry, OperatorFile, describe_dtypes


def _tensor_table(entry: Entry) -> list[str]:
    rows = []
    for tensor in (*entry.schema.tensor_inputs, *entry.schema.results):
        shape, dtypes = entry.shapes.get(tensor.name), entry.dtypes.get(tensor.name)
        if shape or dtypes:
            cells = (
                f"`{tensor.name}`",
                f"`{shape}`" if shape else "",
                describe_dtypes(dtypes or ()),
            )
            rows.append(f"| {' | '.join(cells)} |")
    dtype_title = "Dtypes of the kernel" if entry.kernels and entry.compose else "Dtypes"
    return [f"| Tensor | Shape | {dtype_title} |", "|---|---|---|", *rows, ""] if rows else []


def _facts(entry: Entry) -> list[str]:
    facts = [
        f"{kernel.prototype.interface} kernel, on {', '.join(kernel.socs) or 'every SoC'}: "
        f"`{kernel.prototype}`"
        for kernel in entry.kernels
    ]
    if entry.max_rank is not None:
        facts.append(f"The kernel takes ranks up to {entry.max_rank}.")
    facts += [
        f"`{name}` is one of {', '.join(f'`{choice}`' for choice in choices)}."
        for name, choices in entry.choices.items()
    ]
    if entry.compose:
        cases = "Other cases are composed" if entry.kernels else "Composed"
        facts.append(f"{cases} in `{entry.compose.module}.{entry.compose.name}`.")
    if entry.is_override:
        kept = "" if entry.backward else ", and keeps the operator's gradient"
        facts.append(f"Replaces torch_npu's kernel{kept}.")
    if entry.backward:
        inputs = ", ".join(f"`{name}`" for name in entry.differentiable_inputs)
        facts.append(f"Differentiable in {inputs}.")
    return [f"- {fact}" for fact in facts]


def _section(entry: Entry) -> list[str]:
    return [
        *(f"## `{entry.qualified_name}`", ""),
        *("```", entry.schema.text, "```", ""),
        *([entry.doc, ""] if entry.doc else []),
        *_tensor_table(entry),
        *_facts(entry),
        "",
    ]


def reference_page(file: OperatorFile) -> str:
    head = [f"<!-- Generated from {file.name}. Do not edit. -->", "", "# Operators", ""]
    return "\n".join(head + [line for entry in file.entries for line in _section(entry)])
