"""Tells `torch-ascend-ops run` of a call that works only because we mend it."""

from __future__ import annotations

from collections.abc import Callable

import torch

# Takes the call's name, and what goes wrong with a card. It is None outside `run`.
listener: Callable[[str, str], None] | None = None


def report(call: str, fault: str) -> None:
    # Dynamo could not trace the listener.
    if listener and not torch.compiler.is_dynamo_compiling():
        listener(call, fault)
