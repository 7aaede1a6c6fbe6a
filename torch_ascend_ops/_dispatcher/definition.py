"""Defines a new operator in torch's dispatcher, and takes it out again."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import torch
from torch._library import utils
from torch._ops import OpOverload
from torch.library import Library

from .._common.torch_internals import hidden_from_dynamo
from .._operator import Operator

# The dispatcher borrows the Python objects of operators, and a Library clears torch.ops when freed.
_retired: list[object] = []


def _tags(schema: torch.FunctionSchema) -> list[torch.Tag]:
    """Where torch has it, a tag lets torch.compile take an operator that returns what it wrote."""
    tags = [torch.Tag.pt2_compliant_tag]
    written = [a for a in schema.arguments if a.alias_info and a.alias_info.is_write]
    if (
        written
        and len(written) == len(schema.returns)
        and all(r.alias_info for r in schema.returns)
    ):
        is_out = all(argument.kwarg_only for argument in written)
        is_inplace = len(written) == 1 and written[0].name == schema.arguments[0].name
        name = "out" if is_out else "inplace" if is_inplace else ""
        tags += [getattr(torch.Tag, name)] if name and hasattr(torch.Tag, name) else []
    return tags


def _refuse_gradient(name: str) -> NoReturn:
    raise RuntimeError(f"{name} has no gradient: its entry has no `backward`")


def _refusing_autograd(overload: OpOverload) -> Callable[..., Any]:
    def kernel(keyset: Any, /, *args: Any, **kwargs: Any) -> Any:
        if torch.is_grad_enabled() and torch._C._any_requires_grad(*args, **kwargs):
            raise RuntimeError(
                f"{overload.name()} cannot be differentiated, but an argument requires grad"
            )
        with torch._C._AutoDispatchBelowAutograd():
            return overload.redispatch(keyset & torch._C._after_autograd_keyset, *args, **kwargs)

    return hidden_from_dynamo(kernel)


def _counting_writes(overload: OpOverload) -> Callable[..., Any]:
    """Autograd learns from a tensor's version that a value it saved has been overwritten."""
    positions, keywords = utils.mutated_args_kwargs(overload._schema)

    def kernel(keyset: Any, /, *args: Any, **kwargs: Any) -> Any:
        for value in (*(args[i] for i in positions if i < len(args)), *map(kwargs.get, keywords)):
            if value is not None:
                torch.autograd.graph.increment_version(value)
        return overload.redispatch(keyset & torch._C._after_ADInplaceOrView_keyset, *args, **kwargs)

    return hidden_from_dynamo(kernel)


def _add_autograd(library: Library, operator: Operator) -> None:
    """Without a kernel here, torch would warn and go on with a gradient of zero."""
    name = operator.qualified_name
    overload = utils.lookup_op(name)
    if overload._schema.is_mutable:
        library.impl(operator.name, _counting_writes(overload), "ADInplaceOrView", with_keyset=True)
    if overload._schema.is_mutable or utils.has_kwarg_only_tensors(overload._schema):
        library.impl(operator.name, _refusing_autograd(overload), "Autograd", with_keyset=True)
    else:
        backward = operator.backward or (lambda *_: _refuse_gradient(name))
        torch.library.register_autograd(
            name, backward, setup_context=operator.setup_context, lib=library
        )


def define(operator: Operator) -> Library:
    library = Library(operator.namespace, "FRAGMENT")
    try:
        library.define(operator.schema, tags=_tags(torch._C.parse_schema(operator.schema)))
        # For every backend, so that a tensor on the wrong device gets the launcher's plain message.
        kernel = hidden_from_dynamo(operator.kernel)
        library.impl(operator.name, kernel, "CompositeExplicitAutograd")
        torch.library.register_fake(operator.qualified_name, operator.fake, lib=library)
        _add_autograd(library, operator)
    except BaseException:
        library._destroy()
        raise
    return library


def _forward_calls(stale: Any, *path: str) -> None:
    def call(*args: Any, **kwargs: Any) -> Any:
        current = torch.ops
        for name in path:
            current = getattr(current, name)
        return current(*args, **kwargs)  # type: ignore[operator]

    stale._op = call
    vars(stale).pop("_handle", None)


def undefine(operator: Operator, library: Library) -> None:
    """What callers still hold of it would point at freed memory, so it is made to look again."""
    name = operator.name.partition(".")[0]
    packet = vars(getattr(torch.ops, operator.namespace)).get(name)
    library._destroy()
    _retired.extend((library, packet))
    for overload in packet._dir if packet is not None else ():
        _forward_calls(getattr(packet, overload), operator.namespace, name, overload)
    if packet is not None:
        _forward_calls(packet, operator.namespace, name)
    if schemas := sys.modules.get("torch.fx.operator_schemas"):
        key = (f"{operator.namespace}::{name}", operator.name.partition(".")[2])
        schemas._SCHEMA_TO_SIGNATURE_CACHE.pop(key, None)
