"""ATB's rotary embedding of a query and a key."""

from torch import Tensor

from .. import Call, Out, require, require_shape
from .embeddings import Pairing


class AtbRotary(Call, of="RopeOperation"):
    query: Tensor
    key: Tensor
    cos: Tensor
    sin: Tensor
    # No result needs them.
    lengths: Tensor
    # A head is cut into so many, and each two are turned together.
    parts: int
    query_out: Out
    key_out: Out

    def __post_init__(self) -> None:
        (tokens, size), parts = self.cos.shape, self.parts
        pairings = {size: Pairing.INTERLEAVE, 4: Pairing.QUARTER, 2: Pairing.HALF}
        require(parts in pairings, f"a head of {size} features cannot be turned in {parts} parts")
        require_shape("sin", self.sin, tokens, size)
        self.pairing = pairings[parts]
        self.heads = [x.view(tokens, -1, size) for x in (self.query, self.key)]
