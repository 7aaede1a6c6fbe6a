"""Updates of a cache in place, which have no trial: it would fill a stand-in for the whole cache."""

from torch import Tensor

from .. import Call, Maybe, Out, OutList, require, require_shape


class RowUpdate(Call, of="aclnnScatterNdUpdate"):
    x: Out
    indices: Tensor
    updates: Tensor

    def expanded_updates(self) -> Tensor:
        return self.updates.expand(
            *self.indices.shape[:-1], *self.x.shape[self.indices.shape[-1] :]
        )

    def check(self) -> None:
        depth, rank = self.indices.shape[-1], self.x.dim()
        require(0 < depth <= rank, f"an index has {depth} parts, but the rank is {rank}")
        self.expanded_updates()


class RunUpdate(Call, of="aclnnInplaceScatterUpdate"):
    x: Out
    indices: Tensor
    updates: Tensor
    axis: int

    def check(self) -> None:
        rank, count = self.x.dim(), len(self.updates)
        require(self.updates.dim() == rank > 1, "self and updates need one rank, of 2 or more")
        require(self.axis % rank, "axis cannot be the batch's")
        places = len(self.indices) if self.indices.dim() == 2 else self.indices.numel()
        require(places == count, f"there are {places} indices for {count} updates")


class ListUpdate(Call, of="aclnnScatterList"):
    """Writes each update into its target, along `axis`. An index is a start, or a start and a length."""

    targets: OutList
    indices: Tensor
    updates: Tensor
    mask: Maybe
    mode: str | None
    axis: int

    def check(self) -> None:
        updates, count, axis = self.updates, len(self.updates), self.axis
        require(self.mode in (None, "update"), f"reduce is {self.mode}, not update")
        require(len(self.targets) == count, f"{len(self.targets)} tensors have {count} updates")
        require(0 < abs(axis) < updates.dim(), f"axis {axis} is not a later dimension of updates")
        require(self.indices.shape in ((count,), (count, 2)), "indice must be [B] or [B, 2]")
        require_shape("mask", self.mask, count)
        dim = axis % updates.dim() - 1
        for target in self.targets:
            length = min(target.shape[dim], updates.shape[axis])
            require_shape("an update", updates[0], *target.narrow(dim, 0, length).shape)
