"""Refuses, at their first call, the features of a card that the host runtime does not emulate.

The C interface refuses them too, but too late: a failed capture leaves its stream current.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

import torch_npu


def _refusal(feature: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(
            f"{feature} needs an Ascend card: torch_ascend_ops' host runtime does not emulate it. "
            + remedy
        )

    return refuse


_refuse_capture = _refusal("NPU graph capture", "Call the code directly.")


def install() -> None:
    torch_npu.npu.graph.__enter__ = _refuse_capture
    torch_npu.npu.NPUGraph.capture_begin = _refuse_capture
