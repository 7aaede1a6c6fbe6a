"""Brings declared operators that write to an argument back out of their functional wrapper.

AOTAutograd hides each in `auto_functionalized`, which clones what is written and then goes through
the dispatcher. Unwrapped, the operator can be lowered, and needs no clone of a dead tensor.
torch uses the wrapper's second version for operators that return what they wrote.
"""

from __future__ import annotations

from typing import Any

import torch
from torch._higher_order_ops.auto_functionalize import auto_functionalized, auto_functionalized_v2
from torch.fx import Node

from ..lowering import is_declared
from .buffers import Buffers

aten = torch.ops.aten


def _become_call(wrapper: Any, values: dict[str, Any]) -> None:
    overload = wrapper.args[0]
    positional = (argument for argument in overload._schema.arguments if not argument.kwarg_only)
    wrapper.target, wrapper.args = overload, tuple(values.pop(a.name) for a in positional)
    wrapper.kwargs = values


def _unwrap_out(wrapper: Any, written: list[str], values: dict[str, Any]) -> None:
    """An `out=` argument has no source: the wrapper holds only its layout."""
    with wrapper.graph.inserting_before(wrapper):
        for name in written:
            layout = tuple(values.pop(f"_{name}_{key}") for key in ("size", "stride"))
            where = {key: values.pop(f"_{name}_{key}") for key in ("dtype", "device")}
            values[name] = wrapper.graph.call_function(aten.empty_strided.default, layout, where)
    _become_call(wrapper, values)


def _writable(wrapper: Any, source: Node, item: Node | None, buffers: Buffers) -> Node:
    if reason := buffers.obstacle(wrapper, source, item):
        buffers.declined(wrapper.args[0], reason)
        with wrapper.graph.inserting_before(wrapper):
            clone = wrapper.graph.call_function(aten.clone.default, (source,))
        clone.meta["val"] = source.meta["val"]
        return clone
    buffers.rewrote(wrapper.args[0], source, "writes", 1)
    if item:
        buffers.reuse(source, item)
    return source


def unwrap(wrapper: Any, buffers: Buffers) -> None:
    is_wrapper = wrapper.target in (auto_functionalized, auto_functionalized_v2)
    if not is_wrapper or not is_declared(wrapper.args[0]):
        return None
    overload, values = wrapper.args[0], dict(wrapper.kwargs)
    returns = overload._schema.returns
    written = [argument.name for argument in overload._schema.arguments if argument.is_write]
    bases = values.pop("_all_bases", [])
    if f"_{written[0]}_dtype" in values:
        return _unwrap_out(wrapper, written, values)

    # The wrapper returns the operator's results, or one None, and then each argument written.
    items = {user.args[1]: user for user in wrapper.users}
    if wrapper.target is auto_functionalized_v2:
        if [key for key in values if key.startswith("_")] != [f"_{written[0]}_base_index"]:
            return buffers.declined(overload, "it writes to a view")
        values[written[0]] = bases[values.pop(f"_{written[0]}_base_index")]
        # Its result is the argument written.
        result = items.pop(0, None)
        if result and items.setdefault(1, result) is not result:
            result.replace_all_uses_with(items[1])
            buffers.replacements.append((result, items[1]))
    if any(isinstance(values[name], list | tuple) for name in written):
        return buffers.declined(overload, "it writes to a list of tensors")

    for index, name in enumerate(written, max(len(returns), 1)):
        if values[name] is not None:
            values[name] = _writable(wrapper, values[name], items.get(index), buffers)
            if index in items:
                buffers.replacements.append((items[index], values[name]))
    if len(returns) == 1 and 0 in items:
        buffers.replacements.append((items[0], wrapper))
    _become_call(wrapper, values)
