"""What the calls of this family share."""

from .. import Broken, Call, Faults, Status, refuse_reserved

MOE = "hicann/ops-transformer: moe"
PAGES = "Ascend/op-plugin: docs/zh/custom_APIs/torch_npu/torch_npu-npu"
LONGEST_ROW = 65535


def above(*limits: tuple[str, int, int], status: Status = Status.TILING_ERROR) -> Faults:
    """Each limit is a subject, its value, and the most that it may be."""
    faults = [
        f"{what} is {size}; the limit is {most}" for what, size, most in limits if size > most
    ]
    if faults:
        yield Broken("; and ".join(faults), status=status)


def without(prototype: str, missing: str) -> str:
    """The prototype of an older version, which lacks some parameters."""
    return " ".join(name for name in prototype.split() if name not in missing.split())


def refuse_fields(call: Call, reserved: str) -> None:
    refuse_reserved(**{name: getattr(call, name) for name in reserved.split()})
