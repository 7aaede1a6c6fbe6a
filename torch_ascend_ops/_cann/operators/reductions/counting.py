"""Operators whose results depend on which values their input has, so that they have no trial."""

from torch import Tensor

from .. import Call, Maybe, Out, require, require_shape

# aclnnUniqueConsecutive's `dim` for the flattened tensor.
_NO_DIM = 1000


def _require_room(name: str, out: Tensor, count: int) -> None:
    require(out.numel() >= count, f"{name} has room for {out.numel()} elements, not {count}")


class Unique(Call):
    prototypes = {
        "aclnnUnique": "x sort wants_inverse values inverse",
        "aclnnUnique2": "x sort wants_inverse wants_counts values inverse counts",
        "aclnnUniqueDim": "x sort wants_inverse dim values inverse counts",
        "aclnnUniqueConsecutive": "x wants_inverse wants_counts dim values inverse counts",
    }

    x: Tensor
    sort: bool = False
    wants_inverse: bool
    wants_counts: bool = False
    dim: int = _NO_DIM
    values: Out
    inverse: Out
    counts: Out = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        self.is_flat = self.dim == _NO_DIM
        if self.operator == "aclnnUniqueDim":
            self.is_flat, self.wants_inverse, self.wants_counts = False, True, True

    def check(self) -> None:
        x, dim, rank = self.x, self.dim, self.x.dim()
        require(self.is_flat or -rank <= dim < rank, f"dim {dim} is out of range for rank {rank}")
        if self.wants_inverse:
            _require_room("inverse", self.inverse, x.numel() if self.is_flat else x.size(dim))


class Bincount(Call, of="aclnnBincount"):
    x: Tensor
    weights: Maybe
    min_length: int
    out: Out

    def check(self) -> None:
        require(self.x.dim() == 1, f"self has rank {self.x.dim()}, not 1")
        require(self.min_length >= 0, f"min_length is {self.min_length}, which is negative")
        require_shape("weights", self.weights if self.x.numel() else None, *self.x.shape)
        _require_room("the output", self.out, self.min_length)
