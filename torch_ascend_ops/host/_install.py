"""What the host runtime adds to torch_npu as it loads. The rest waits for the device's first use."""

from __future__ import annotations

import functools

import torch_npu

from . import _refusals


@functools.cache
def install() -> None:
    initialize = torch_npu._C._npu_init

    def connect_and_initialize() -> None:
        from . import _embed

        _embed.first_use()
        initialize()

    torch_npu._C._npu_init = connect_and_initialize
    _refusals.install()
