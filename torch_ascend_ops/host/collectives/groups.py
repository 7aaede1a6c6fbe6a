"""Collectives for a host kernel that is given a group's name: see docs/host-kernels.md."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from .communicator import Collective, Communicator, Operation, Part, Reduction, live


class Group:
    """Each method blocks until the other ranks have called it too, and returns new CPU tensors."""

    def __init__(self, communicator: Communicator) -> None:
        self._communicator = communicator
        self.rank, self.size = communicator.rank, communicator.size

    def all_reduce(self, tensor: Tensor) -> Tensor:
        """The sum over the ranks."""
        return self._sum(Operation.ALL_REDUCE, [tensor.contiguous()] * self.size)

    def reduce_scatter(self, tensor: Tensor) -> Tensor:
        """This rank's share of the rows of the sum."""
        return self._sum(Operation.REDUCE_SCATTER, self._shares(tensor))

    def all_gather(self, tensor: Tensor) -> Tensor:
        """Every rank's tensor, stacked along a new first dimension."""
        out = tensor.new_empty(self.size, *tensor.shape)
        self._run(Operation.ALL_GATHER, [tensor.contiguous()] * self.size, out.unbind())
        return out

    def all_to_all(self, tensor: Tensor) -> Tensor:
        """Sends each rank an equal share of the rows, and joins the shares that arrive."""
        out = tensor.new_empty(tensor.shape)
        self._run(Operation.ALL_TO_ALL, self._shares(tensor), self._shares(out))
        return out

    def exchange(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        """Sends `tensors[i]` to rank i, and returns what each rank sent. Numbers of rows may differ."""
        counts = self.all_to_all(torch.tensor([len(tensor) for tensor in tensors])).tolist()
        received = [tensors[0].new_empty(count, *tensors[0].shape[1:]) for count in counts]
        self._run(Operation.ALL_TO_ALL_UNEVEN, tensors, received)
        return received

    def _shares(self, tensor: Tensor) -> Sequence[Tensor]:
        if len(tensor) % self.size:
            raise ValueError(f"{len(tensor)} rows cannot be divided among {self.size} ranks")
        return tensor.tensor_split(self.size)

    def _sum(self, operation: Operation, sends: Sequence[Tensor]) -> Tensor:
        out = sends[0].new_empty(sends[0].shape)
        self._run(operation, sends, [out] * self.size, Reduction.SUM)
        return out

    def _run(
        self,
        operation: Operation,
        sends: Sequence[Tensor],
        receives: Sequence[Tensor],
        reduction: Reduction | None = None,
    ) -> None:
        def parts(tensors: Sequence[Tensor]) -> list[Part]:
            return [Part(peer, each.contiguous().view(-1)) for peer, each in enumerate(tensors)]

        call = Collective(operation, parts(sends), parts(receives), reduction, is_in_kernel=True)
        self._communicator.run(call)


def group_named(name: str) -> Group:
    """`name` is what `get_hccl_comm_name` returned."""
    for communicator in reversed(list(live.values())):
        if communicator.name == name:
            return Group(communicator)
    raise ValueError(f"there is no HCCL communicator named {name!r}")
