"""`run --dry`: words what a dry run cannot give. See Note [Dry runs] in kernels/host/observers."""

from __future__ import annotations

import sys
from types import FrameType

from ..._common.torch_internals import hidden_from_dynamo
from .. import _bridge
from .._findings import Kind, report
from ..dispatch import trial
from . import dry_ranks

_Gap = _bridge.Gap
_FINDINGS = {
    _Gap.KERNEL: (
        Kind.MISSING,
        "the host runtime has no kernel for this operator, so only a dry run gets past it, "
        "and the call is not checked.",
    ),
    _Gap.SHAPE: (
        Kind.VALUE,
        "the shape of the result depends on values, which a dry run does not compute. "
        "It takes the largest shape possible.",
    ),
    _Gap.VALUE: (
        Kind.VALUE,
        "the script reads back a value that a dry run does not compute, and gets zeros. "
        "A real run may go another way from here.",
    ),
    _Gap.KEPT_VALUE: (
        Kind.VALUE,
        "the script reads back a value, and gets what it had copied to the device.",
    ),
}
_DISPATCHERS = ("torch._ops", f"{__package__}.races")
_BOOKKEEPERS = ("torch.distributed.", "torch.nn.parallel.", "torch_npu.distributed.")


def _is_bookkeeping(caller: FrameType | None) -> bool:
    """Whether torch's distributed code is the reader. On autograd's thread it has no frame."""
    while caller and caller.f_globals.get("__name__") in _DISPATCHERS:
        caller = caller.f_back
    return caller is None or caller.f_globals.get("__name__", "").startswith(_BOOKKEEPERS)


@hidden_from_dynamo
def _report(gap: _bridge.Gap, operator: str) -> None:
    if gap == _Gap.KEPT_VALUE and _is_bookkeeping(sys._getframe().f_back):
        return
    kind, message = _FINDINGS[gap]
    report(kind, operator, message)


def start(world_size: int | None) -> None:
    """Call it before the device is first used. With a `world_size`, no other rank exists."""
    _bridge.run_dry(_report)
    trial.avoid_full_size_trials()
    dry_ranks.send_nothing(is_alone=bool(world_size))
    if world_size:
        dry_ranks.stand_for_rank_zero(world_size)
