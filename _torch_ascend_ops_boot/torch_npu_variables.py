"""torch_npu's own environment variables, where they would crash a process on the host runtime.

torch_npu rejects a bad value deep inside its start-up, and cannot unwind from there: the next call,
or the exit, is a segmentation fault. So we reject the same values a moment earlier.
"""

from __future__ import annotations

import os
import re

# torch_npu reads these as it loads, and must not see them. The first two would make it open an
# installed CANN's kernels. The third makes it generate machine code for a card; without it the
# same operators run one by one.
HIDDEN_WHILE_LOADING = ("ASCEND_HOME_PATH", "ASCEND_OPP_PATH", "TORCH_NPU_LAZY_FUSION")


def _number(name: str, default: int) -> int:
    """As torch_npu reads it: the leading digits, or 0 if there are none."""
    if name not in os.environ:
        return default
    digits = re.match(r"\s*[+-]?\d+", os.environ[name], re.ASCII)
    return int(digits[0]) if digits else 0


def _rejection(name: str, rule: str) -> ValueError:
    return ValueError(f"{name} is {os.environ[name]!r}; torch_npu needs {rule}")


def check_before_loading() -> None:
    if not 0 <= _number("ASCEND_GLOBAL_LOG_LEVEL", 3) <= 4:
        raise _rejection("ASCEND_GLOBAL_LOG_LEVEL", "0, 1, 2, 3 or 4")


def check_before_starting(soc: str) -> None:
    """For those that a program may still set between `import torch` and its first use of the device."""
    if not _number("ASCEND_LAUNCH_BLOCKING", 0) and not 0 <= _number("TASK_QUEUE_ENABLE", 1) <= 2:
        raise _rejection("TASK_QUEUE_ENABLE", "0, 1 or 2")
    if _number("ACL_DEVICE_SYNC_TIMEOUT", 1) <= 0:
        raise _rejection("ACL_DEVICE_SYNC_TIMEOUT", "a positive number of seconds")
    saturates = not _number("INF_NAN_MODE_ENABLE", 1) and not soc.startswith("Ascend950")
    if saturates and not _number("INF_NAN_MODE_FORCE_DISABLE", 0):
        raise _rejection("INF_NAN_MODE_ENABLE", f"INF_NAN_MODE_FORCE_DISABLE=1 with it on {soc}")


def ignore_card_topology() -> None:
    """Switch off the options that ask the driver which cores and interrupts are near the card."""
    if options := os.environ.get("CPU_AFFINITY_CONF"):
        os.environ["CPU_AFFINITY_CONF"] = re.sub(r"(npu_affine|bind_irq):\d", r"\1:0", options)
