"""Brings declared operators that write to an argument back out of their functional wrapper.

AOTAutograd hides each in `auto_functionalized`, which clones what is written and then goes through
the dispatcher. Unwrapped, the operator can be lowered, and needs no clone of a dead tensor.
"""

from __future__ import annotations

from typing import Any

import torch
from torch._higher_order_ops.auto_functionalize import auto_functionalized

from ..lowering import is_declared
from ..report import declined, rewrote
from .buffers import Buffers

aten = torch.ops.aten


def unwrap(wrapper: Any, buffers: Buffers) -> None:
    if wrapper.target is not auto_functionalized or not is_declared(wrapper.args[0]):
        return None
    overload, values = wrapper.args[0], dict(wrapper.kwargs)
    schema = overload._schema
    written = [argument.name for argument in schema.arguments if argument.is_write]
    if any(isinstance(values[name], list | tuple) for name in written):
        return declined(overload, "it writes to a list of tensors")

    # The wrapper returns the operator's results, or one None, and then each argument written.
    items = {user.args[1]: user for user in wrapper.users}
    for index, name in enumerate(written, max(len(schema.returns), 1)):
        source, item = values[name], items.get(index)
        if source is None:
            continue
        if reason := buffers.obstacle(wrapper, source, item):
            declined(overload, reason)
            with wrapper.graph.inserting_before(wrapper):
                values[name] = wrapper.graph.call_function(aten.clone.default, (source,))
            values[name].meta["val"] = wrapper.meta["val"][index]
        else:
            rewrote(overload, f"writes {source} in place")
            if item:
                buffers.reuse(source, item)
        if item:
            buffers.replacements.append((item, values[name]))
    if len(schema.returns) == 1 and 0 in items:
        buffers.replacements.append((items[0], wrapper))
    wrapper.target = overload
    wrapper.args = tuple(values.pop(a.name) for a in schema.arguments if not a.kwarg_only)
    wrapper.kwargs = values
