"""Rotary embeddings of a query and a key together."""

from torch import Tensor

from ...checks import require, require_shape, untileable
from ...chips import BELOW_950, BLOCK_BYTES, ON_910B
from .. import Broken, Call, Faults, Ints, Out, limit, manual_page
from .embeddings import Pairing

_PAGE = manual_page("apply_rotary_pos_emb")
_BSND, _SBND, _BNSD, _TND = _LAYOUTS = range(1, 5)


class RotaryInPlace(Call):
    prototypes = {
        "aclnnApplyRotaryPosEmb": "query key cos sin layout",
        "aclnnApplyRotaryPosEmbV2": "query key cos sin layout mode",
    }

    query: Out
    key: Out
    cos: Tensor
    sin: Tensor
    layout: int
    mode: str | None = None

    def __post_init__(self) -> None:
        name = (self.mode or "half").upper()
        require(name in Pairing.__members__, f"the rotary mode is {self.mode!r}, which is unknown")
        require(self.layout in _LAYOUTS, f"the layout is {self.layout}, not from 1 to 4")
        self.pairing = Pairing[name]

    @limit(source=_PAGE)
    def one_head_of_angles(self) -> Faults:
        if self.cos.shape[2 if self.layout in (_BSND, _SBND) else 1] != 1:
            yield Broken(f"cos has shape {list(self.cos.shape)}, not one head")

    @limit(BELOW_950, source=_PAGE)
    def applied_in_one_way(self) -> Faults:
        if self.layout not in (_BSND, _TND) or self.mode not in (None, "half"):
            yield untileable("the layout must be BSND or TND, and the rotary mode half")

    @limit(BELOW_950, source=_PAGE)
    def applied_shapes(self) -> Faults:
        query, cos = list(self.query.shape), list(self.cos.shape)
        if (size := query[-1]) not in (64, 128):
            yield untileable(f"the head size is {size}; it must be 64 or 128", "Use npu_rotary_mul")
        if self.layout in (_BSND, _TND) and cos[:-2] != query[:-2]:
            fault = f"cos has shape {cos}; it needs a row for each token of {query}"
            yield untileable(fault, "Expand cos and sin over the batch")


class RotaryByPosition(Call):
    prototypes = {
        "aclnnRopeWithSinCosCache": """
            positions query key table sections head_size pairs_halves query_out key_out""",
        "aclnnRopeWithSinCosCacheV2": """
            positions query key table sections head_size pairs_halves interleaves query_out key_out""",
    }

    positions: Tensor
    query: Tensor
    key: Tensor
    # A row is a position's cosines and then its sines.
    table: Tensor
    sections: Ints
    head_size: int
    pairs_halves: bool
    interleaves: int = 0
    query_out: Out
    key_out: Out

    def __post_init__(self) -> None:
        # Where the caller gave none, torch_npu passes three numbers from memory that it has freed.
        if self.positions.dim() != 2:
            self.sections = None

    def check(self) -> None:
        sections, tokens, size = self.sections or [], len(self.query), self.head_size
        require(
            self.positions.shape == ((len(sections), tokens) if sections else (tokens,)),
            f"positions has shape {list(self.positions.shape)}, for {tokens} tokens and "
            f"{len(sections) or 'no'} sections",
        )
        pairs, odd = divmod(self.table.shape[1], 2)
        require(not odd and 2 * pairs <= size, f"{2 * pairs + odd} features of {size} cannot turn")
        require(sum(sections) in (0, pairs), f"the sections {sections} do not add up to {pairs}")
        if self.interleaves:
            require(len(sections) in (0, 3), "only three sections can be interleaved")
        for x, out in ((self.query, self.query_out), (self.key, self.key_out)):
            fits = len(x) == tokens and x.shape[1] % size == 0 and out.shape == x.shape
            require(fits, f"shape {list(x.shape)} is not [{tokens}, heads x {size}]")

    @limit(ON_910B, source=manual_page("npu_mrope"))
    def mrope_is_aligned(self) -> Faults:
        turned, multiple = self.table.shape[1], 2 * BLOCK_BYTES // self.table.element_size()
        if self.head_size % multiple or turned % multiple:
            yield untileable(
                f"{turned} of a head's {self.head_size} features are turned; for {self.table.dtype}, "
                f"both must be multiples of {multiple}",
                "Use npu_rotary_mul",
            )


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
