"""`torch.npu._sleep`, with which tests keep a stream busy."""

import time

from .. import require
from .._phases import Phases, phased

# Ascend950's clock.
_CYCLES_PER_SECOND = 1.65e9


@phased
def aclnnSleep(cycles: list[int]) -> Phases:
    require(len(cycles) == 1 and cycles[0] > 0, f"cycles is {cycles}, not one positive number")
    yield
    time.sleep(cycles[0] / _CYCLES_PER_SECOND)
