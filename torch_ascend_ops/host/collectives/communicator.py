"""The interface to a communicator. See Note [Collectives as parts] in kernels/host/hccl."""

from __future__ import annotations

import abc
import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor


class Operation(str, enum.Enum):
    """Named as in torch.distributed, with HCCL's function as its value."""

    ALL_REDUCE = "HcclAllReduce"
    REDUCE = "HcclReduce"
    REDUCE_SCATTER = "HcclReduceScatter"
    REDUCE_SCATTER_UNEVEN = "HcclReduceScatterV"
    BROADCAST = "HcclBroadcast"
    SCATTER = "HcclScatter"
    ALL_GATHER = "HcclAllGather"
    ALL_GATHER_UNEVEN = "HcclAllGatherV"
    ALL_TO_ALL = "HcclAlltoAll"
    ALL_TO_ALL_UNEVEN = "HcclAlltoAllV"
    ALL_TO_ALL_MATRIX = "HcclAlltoAllVC"
    SEND = "HcclSend"
    RECV = "HcclRecv"
    BATCH_ISEND_IRECV = "HcclBatchSendRecv"

    @property
    def involves_every_rank(self) -> bool:
        return self not in (Operation.SEND, Operation.RECV, Operation.BATCH_ISEND_IRECV)


class Reduction(str, enum.Enum):
    SUM = "sum"
    PRODUCT = "product"
    MAX = "max"
    MIN = "min"


class Part(NamedTuple):
    peer: int
    # A contiguous CPU view of device memory.
    tensor: Tensor


@dataclass(frozen=True)
class Collective:
    """If it involves every rank, it has at most one send and one receive for each."""

    operation: Operation
    sends: Sequence[Part]
    receives: Sequence[Part]
    reduction: Reduction | None = None
    root: int | None = None
    # A kernel runs on another stream than HCCL's calls do, so the two kinds are in no order.
    is_in_kernel: bool = False


class CollectiveError(RuntimeError):
    """Another rank disagrees, has left, or is too late."""


class Communicator(abc.ABC):
    """This process's end of a group of ranks."""

    def __init__(self, name: str, rank: int, size: int) -> None:
        self.name, self.rank, self.size = name, rank, size

    @abc.abstractmethod
    def run(self, collective: Collective, age: float = 0.0) -> None:
        """Block until this rank's part is done. The user's call was `age` seconds ago."""

    @abc.abstractmethod
    def close(self) -> None:
        """Make `run` fail from now on, even one that is under way on another thread."""


# By the key under which C++ knows them, oldest first.
live: dict[int, Communicator] = {}
