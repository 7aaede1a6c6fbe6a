"""Defines a new operator in torch's dispatcher, and takes it out again."""

from __future__ import annotations

import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from types import FrameType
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


def _forward_calls(stale: Any, *path: str) -> None:
    def call(*args: Any, **kwargs: Any) -> Any:
        current = torch.ops
        for name in path:
            current = getattr(current, name)
        return current(*args, **kwargs)  # type: ignore[operator]

    stale._op = call
    vars(stale).pop("_handle", None)


def _calls_in_other_threads(handles: Sequence[object]) -> set[FrameType]:
    return {
        frame
        for thread, top in sys._current_frames().items()
        if thread != threading.get_ident()
        for frame, _ in traceback.walk_stack(top)
        if frame.f_globals is vars(torch._ops)
        and any(frame.f_locals.get("self") is handle for handle in handles)
    }


def _drain(name: str, handles: Sequence[Any]) -> None:
    """Turn new calls away, and wait for those that have begun, which use the registration."""

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RuntimeError(f"{name} was called while another thread was changing its schema")

    for handle in handles:
        handle._op = refuse
    running = _calls_in_other_threads(handles)
    while running:
        time.sleep(0.001)
        running &= _calls_in_other_threads(handles)


class Definition:
    """A schema's registration. Its calls go to `operator`, which may be replaced at any time."""

    def __init__(self, operator: Operator) -> None:
        self.operator = operator
        self._library = library = Library(operator.namespace, "FRAGMENT")

        @hidden_from_dynamo
        def kernel(*args: Any, **kwargs: Any) -> Any:
            return self.operator.kernel(*args, **kwargs)

        def fake(*args: Any, **kwargs: Any) -> Any:
            return self.operator.fake(*args, **kwargs)

        try:
            library.define(operator.schema, tags=_tags(torch._C.parse_schema(operator.schema)))
            # For every backend, so that a tensor on the wrong device gets the launcher's message.
            library.impl(operator.name, kernel, "CompositeExplicitAutograd")
            torch.library.register_fake(operator.qualified_name, fake, lib=library)
            self._add_autograd()
        except BaseException:
            library._destroy()
            raise

    def _add_autograd(self) -> None:
        """Without a kernel here, torch would warn and go on with a gradient of zero."""
        library, name, qualified = self._library, self.operator.name, self.operator.qualified_name
        overload = utils.lookup_op(qualified)
        if overload._schema.is_mutable:
            library.impl(name, _counting_writes(overload), "ADInplaceOrView", with_keyset=True)
        if overload._schema.is_mutable or utils.has_kwarg_only_tensors(overload._schema):
            library.impl(name, _refusing_autograd(overload), "Autograd", with_keyset=True)
            return

        # The gradient comes from the operator that saved the values, even after a switch.
        def setup_context(ctx: Any, **call: Any) -> None:
            ctx.operator = self.operator
            if ctx.operator.setup_context:
                ctx.operator.setup_context(ctx=ctx, **call)

        def backward(ctx: Any, *gradients: Any) -> Any:
            if not ctx.operator.backward:
                raise RuntimeError(f"{qualified} has no gradient: its entry has no `backward`")
            return ctx.operator.backward(ctx, *gradients)

        torch.library.register_autograd(
            qualified, backward, setup_context=setup_context, lib=library
        )

    def retire(self) -> None:
        """What callers still hold of it would point at freed memory, so it is made to look again."""
        namespace = self.operator.namespace
        name, _, overload = self.operator.name.partition(".")
        packet = getattr(getattr(torch.ops, namespace), name)
        paths: dict[tuple[str, ...], Any] = {(name,): packet}
        paths |= {(name, each): getattr(packet, each) for each in packet._dir}
        _drain(self.operator.qualified_name, list(paths.values()))
        self._library._destroy()
        _retired.extend((self._library, packet))
        for path, handle in paths.items():
            _forward_calls(handle, namespace, *path)
        if schemas := sys.modules.get("torch.fx.operator_schemas"):
            schemas._SCHEMA_TO_SIGNATURE_CACHE.pop((f"{namespace}::{name}", overload), None)
