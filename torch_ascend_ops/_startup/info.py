"""Says what is below the C interface."""

from __future__ import annotations

from dataclasses import dataclass

import torch

from _torch_ascend_ops_boot import lifecycle

from .. import __version__, _startup


@dataclass(frozen=True)
class Info:
    runtime: str
    soc: str
    version: str
    torch_version: str
    torch_npu_version: str
    cann_version: str


def info() -> Info:
    """The runtime (`"cann"` or `"host"`), the SoC, and versions. Raises if there is no device.

    On the host runtime, `cann_version` is the release whose interface it implements.
    """
    _startup.require_npu()
    import torch_npu

    return Info(
        runtime=lifecycle.chosen_runtime(),
        soc=torch_npu.npu.get_device_name(),
        version=__version__,
        torch_version=str(torch.__version__),
        torch_npu_version=torch_npu.__version__,
        cann_version=torch_npu.npu.utils.get_cann_version(),
    )
