"""Attention over chosen keys: DeepSeek's sparse attention, and attention under a mask of blocks."""

from torch import Tensor

from .. import (
    ABOVE_310P,
    ON_910B,
    ON_950,
    UNPUBLISHED,
    Broken,
    Faults,
    Ints,
    Maybe,
    Out,
    limit,
    manual_page,
    require,
    require_shape,
    within,
    without,
)
from .terms import PAGE, SparseAttention, SparseGradient, check_statistics

_FORWARD = """
    query key value chosen table query_lengths key_lengths query_rope key_rope sinks scale block_size
    layout key_layout sparse_mode before after attention_mode wants_statistics out largest total"""


class _Chosen(SparseAttention):
    chosen: Tensor
    query_lengths: Maybe
    key_lengths: Maybe
    layout: str


class ChosenForward(_Chosen):
    prototypes = {
        "aclnnSparseFlashAttention": without(_FORWARD, "sinks"),
        "aclnnSparseFlashAttentionV2": _FORWARD,
    }

    # 2 is MLA's absorbed form. The rope parts say as much.
    attention_mode: int
    wants_statistics: bool = False
    out: Out
    largest: Out | None = None
    total: Out | None = None

    def check(self) -> None:
        super().check()
        if self.wants_statistics:
            check_statistics(self.query, self.key, (self.largest, self.total))

    @limit(source=PAGE, operators=prototypes)
    def latent_sizes(self) -> Faults:
        yield from within("the head size", self.query.shape[-1], [512])
        if self.key_rope is not None:
            yield from within("the rope's size", self.key_rope.shape[-1], [64])

    @limit(ABOVE_310P, source=PAGE)
    def sparse_block_size(self) -> Faults:
        sizes = [1] if self.chip in ON_950 else [2**power for power in range(8)]
        return within("the sparse block size", self.block_size, sizes)


class QuantisedForward(ChosenForward):
    prototypes = {
        "aclnnKvQuantSparseFlashAttention": """
            query key value chosen key_scale value_scale table query_lengths key_lengths scale
            key_mode value_mode block_size layout key_layout sparse_mode before after attention_mode
            scale_storage tile rope_size out"""
    }

    key_scale: Maybe
    value_scale: Maybe
    key_mode: int
    value_mode: int
    scale_storage: int
    tile: int
    rope_size: int

    @property
    def key_bytes(self) -> list[int]:
        """Its codes, which are the value too; its rotated part; a float32 scale for each tile."""
        features = self.query.shape[-1] - self.rope_size
        fits = self.tile > 0 == features % self.tile and min(features, self.rope_size) >= 0
        require(fits, f"tiles of {self.tile} do not fit the query")
        return [features, self.rope_size * self.query.element_size(), features // self.tile * 4]

    def check_operands(self) -> None:
        require(self.key_scale is None and self.value_scale is None, "the scales must be NULL")
        modes = self.key_mode, self.value_mode, self.scale_storage
        require(modes == (2, 2, 1), "the quantisation modes must be 2, and the scales' mode 1")
        require_shape("key", self.key, *self.key.shape[:-2], 1, sum(self.key_bytes))
        require_shape("the attention's output", self.out, *self.query.shape[:-1], self.key_bytes[0])


class ChosenBackward(_Chosen, SparseGradient):
    prototypes = {
        "aclnnSparseFlashAttentionGrad": """
            query key value chosen grad out largest total query_lengths key_lengths query_rope
            key_rope scale block_size layout sparse_mode before after deterministic
            d_query d_key d_value d_query_rope d_key_rope"""
    }

    largest: Tensor
    total: Tensor
    deterministic: bool

    def check(self) -> None:
        super().check()
        check_statistics(self.query, self.key, (self.largest, self.total))


class Blocks(SparseAttention):
    has_totals = False

    value: Tensor
    # [batch, head, block of queries, block of keys]: 1 where the block takes part.
    blocks: Tensor
    mask: Maybe
    block_shape: list[int]
    query_lengths: Ints
    key_lengths: Ints
    layout: str
    key_heads: int
    mask_type: int
    lse: Maybe

    def __post_init__(self) -> None:
        """Its tensors become views that have the token before the head."""
        require(self.layout in ("TND", "BNSD"), f"the layout is {self.layout}, not TND or BNSD")
        require(self.layout == self.key_layout, "query and key need one layout")
        if self.layout == "BNSD":
            self.layout = self.key_layout = "BSND"
            for name, tensor in vars(self).items():
                if isinstance(tensor, Tensor) and name != "blocks" and tensor.dim() == 4:
                    setattr(self, name, tensor.transpose(1, 2))

    def check(self) -> None:
        require(self.mask is None and self.table is None, "attenMask and blockTable must be NULL")
        require(self.mask_type == 0, "the mask type must be 0")
        require(len(self.block_shape) > 1 and min(self.block_shape) > 0, "blockShape needs 2 sizes")
        super().check()
        batch = len(self.query_lengths or self.query)
        require_shape("the mask", self.blocks, batch, self.query.shape[-2], *self.blocks.shape[-2:])
        require_shape("softmaxLse", self.lse, *self.query.shape[:-1], 1)

    @limit(source=UNPUBLISHED)
    def keys_are_described(self) -> Faults:
        if bool(self.query_lengths) != bool(self.key_lengths):
            yield Broken("give both lengths, or neither")
        if self.key.shape[-2] != self.key_heads:
            yield Broken(f"key lacks {self.key_heads} heads")


class BlocksForward(Blocks):
    prototypes = {
        "aclnnBlockSparseAttention": """
            query key value blocks mask block_shape query_lengths key_lengths table layout
            key_layout key_heads mask_type scale precision page_size before after wants_lse out lse"""
    }

    precision: int
    page_size: int
    wants_lse: int
    out: Out
    lse: Out | None

    @limit(ON_910B, source=manual_page("npu_block_sparse_attention"))
    def block_sizes(self) -> Faults:
        yield from within("the head size", self.query.shape[-1], [64, 128])
        yield from within("a block's keys beyond a multiple of 128", self.block_shape[1] % 128, [0])


class BlocksBackward(Blocks, SparseGradient):
    prototypes = {
        "aclnnBlockSparseAttentionGrad": """
            grad query key value out lse blocks mask block_shape query_lengths key_lengths layout
            key_layout key_heads mask_type scale before after d_query d_key d_value"""
    }

    lse: Tensor
    d_value: Out
