"""Embedding tables and bags."""

from torch import Tensor

from .. import Call, Maybe, require


class Table(Call, of="aclnnEmbeddingRenorm"):
    weight: Tensor

    def check(self) -> None:
        require(self.weight.dim() == 2, f"weight has rank {self.weight.dim()}, not 2")


class Bags(Table):
    prototypes = {"aclnnEmbeddingBag": "weight indices offsets _ mode _ sample_weights"}

    indices: Tensor
    offsets: Tensor
    mode: int
    sample_weights: Maybe

    def check(self) -> None:
        super().check()
        require(self.offsets.dim() == 1, f"offsets has rank {self.offsets.dim()}, not 1")
        if (scales := self.sample_weights) is not None:
            require(self.mode == 0, "only a sum takes sample weights")
            require(scales.numel() == self.indices.numel(), "each index needs one sample weight")
