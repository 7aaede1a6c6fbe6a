"""Phase 1 of the kernels that need their inputs' values, and so cannot be tried on stand-ins.

Each takes its kernel's parameters, and looks only at shapes, dtypes and numbers.
"""

from typing import Any

import torch
from torch import Tensor

from ..math.subscripts import subscripts

_MASKS = (torch.bool, torch.uint8)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _require_room(name: str, out: Tensor, count: int) -> None:
    _require(out.numel() >= count, f"{name} has room for {out.numel()} elements, not {count}")


def _require_shapes_of(model: Tensor, *others: Tensor | None) -> None:
    for other in others:
        if other is not None and other.shape != model.shape:
            raise ValueError(f"shape {list(other.shape)} is not {list(model.shape)}")


def _indexed_shape(self: Tensor, indices: list[Tensor]) -> torch.Size | None:
    """None if a mask makes it depend on the data."""
    present = subscripts(self, indices)
    _require(len(present) <= max(self.dim(), 1), f"too many indices for rank {self.dim()}")
    given = {dim: index for dim, index in enumerate(present) if index is not None}
    if any(index.dtype in _MASKS for index in given.values()):
        return None
    shape = torch.broadcast_tensors(*given.values())[0].shape if given else ()
    kept = [size for dim, size in enumerate(self.shape) if dim not in given]
    # As in NumPy, indices that adjoin stay in their place, and others go first.
    place = min(given) if given and max(given) - min(given) < len(given) else 0
    return torch.Size((*kept[:place], *shape, *kept[place:]))


def index(self: Tensor, indices: list[Tensor], out: Tensor) -> None:
    shape = _indexed_shape(self, indices) if out.numel() else None
    if shape is not None and shape != out.shape and (shape.numel(), out.numel()) != (1, 1):
        raise ValueError(f"the output has shape {list(out.shape)}, not {list(shape)}")


def index_put(self: Tensor, indices: list[Tensor], values: Tensor, *_: bool) -> None:
    shape = _indexed_shape(self, indices)
    if shape is not None and shape.numel():
        sizes = zip(reversed(values.shape), reversed(shape), strict=False)
        _require(
            all(size in (1, wanted) for size, wanted in sizes),
            f"values of shape {list(values.shape)} do not broadcast to {list(shape)}",
        )


def masked_select(self: Tensor, mask: Tensor, out: Tensor) -> None:
    torch.broadcast_tensors(self, mask)


def nonzero(self: Tensor, out: Tensor) -> None:
    _require(not out.is_floating_point(), f"the output cannot be {out.dtype}")


def unique(self: Tensor, sort: bool, wants_inverse: bool, *rest: Any) -> None:
    _, inverse, *_ = (value for value in rest if isinstance(value, Tensor))
    if wants_inverse:
        _require_room("inverse", inverse, self.numel())


def unique_along(self: Tensor, dim: int, inverse: Tensor | None) -> None:
    _require(-self.dim() <= dim < self.dim(), f"dim {dim} is out of range for rank {self.dim()}")
    if inverse is not None:
        _require_room("inverse", inverse, self.size(dim))


def bincount(self: Tensor, weights: Tensor | None, min_length: int, out: Tensor) -> None:
    _require(self.dim() == 1, f"self has rank {self.dim()}, not 1")
    _require(min_length >= 0, f"min_length is {min_length}, which is negative")
    _require_shapes_of(self, weights if self.numel() else None)
    _require_room("the output", out, min_length)


def multinomial(self: Tensor, count: int, replacement: bool, *_: Any) -> None:
    _require(self.dim() > 0, "self has rank 0")
    _require(count > 0, f"cannot draw {count} samples")
    _require(
        replacement or count <= self.size(-1),
        f"cannot draw {count} of {self.size(-1)} categories without replacement",
    )


def embedding_renorm(self: Tensor, *_: Any) -> None:
    _require(self.dim() == 2, f"self has rank {self.dim()}, not 2")


def embedding_bag(weight: Tensor, indices: Tensor, offsets: Tensor, *rest: Any) -> None:
    _, mode, _, sample_weights, *_ = rest
    _require(weight.dim() == 2, f"weight has rank {weight.dim()}, not 2")
    _require(offsets.dim() == 1, f"offsets has rank {offsets.dim()}, not 1")
    if sample_weights is not None:
        _require(mode == 0, "only a sum takes sample weights")
        _require(sample_weights.numel() == indices.numel(), "each index needs one sample weight")


def scatter_update(self: Tensor, indices: Tensor, updates: Tensor, axis: int) -> None:
    _require(updates.dim() == self.dim() > 1, "self and updates need one rank, of 2 or more")
    _require(axis % self.dim(), "axis cannot be the batch's")
    places = len(indices) if indices.dim() == 2 else indices.numel()
    _require(places == len(updates), f"there are {places} indices for {len(updates)} updates")


def adam(weights: Tensor, m: Tensor, v: Tensor, *rest: Any) -> None:
    """The settings come as tensors of one element, before the gradient."""
    *settings, grad = (value for value in rest if isinstance(value, Tensor))
    _require_shapes_of(weights, m, v, grad)
    _require(all(each.numel() == 1 for each in settings), "each setting must have one element")


def adamw(*values: Any) -> None:
    *shared, max_v, amsgrad, _ = values
    adam(*shared)
    _require(max_v is not None or not amsgrad, "amsgrad needs the tensor of maxima")
    _require_shapes_of(values[0], max_v if amsgrad else None)


def foreach_with_scalars(
    x: list[Tensor], first: list[Tensor], second: list[Tensor], values: Tensor, out: list[Tensor]
) -> None:
    lengths = [len(each) for each in (x, first, second, values, out)]
    _require(len(set(lengths)) == 1, f"the lists have different lengths, {lengths}")
    for operands in zip(out, x, first, second, strict=True):
        torch.broadcast_tensors(*operands)
