"""`torch.npu._sleep`, with which tests keep a stream busy."""

import time

from .. import kernel

# Ascend950's clock.
_CYCLES_PER_SECOND = 1.65e9


@kernel(trial=False)
def aclnnSleep(cycles: list[int]) -> None:
    time.sleep(cycles[0] / _CYCLES_PER_SECOND)
