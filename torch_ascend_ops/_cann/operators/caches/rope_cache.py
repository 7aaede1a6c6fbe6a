"""Fused steps that normalise a layer's keys, turn them, quantise them and store them in its cache."""

from torch import Tensor

from ...chips import BLOCK_BYTES, ON_910B
from ...paging import features, nz_in_disguise, slots_inside
from .. import (
    Call,
    Faults,
    Ints,
    Maybe,
    Out,
    limit,
    require,
    require_among,
    require_count,
    require_shape,
    untileable,
)

_README = "hicann/ops-transformer: posembedding/kv_rms_norm_rope_cache/README.md"
_CACHE_MODES = ("Norm", "PA", "PA_BNSD", "PA_NZ", "PA_BLK_BNSD", "PA_BLK_NZ")
_CACHES = "key_cache value_cache"
_FACTORS = "key_scale value_scale key_offset value_offset"


class FusedWrite(Call):
    x: Tensor
    cos: Tensor
    sin: Tensor
    index: Tensor
    key_cache: Out
    value_cache: Out
    key_scale: Maybe
    value_scale: Maybe
    key_offset: Maybe
    value_offset: Maybe
    cache_mode: str | None
    key_out: Out | None
    value_out: Out | None

    def pages(self, cache: Tensor) -> Tensor:
        return cache

    def check_cache(self, name: str, cache: Tensor, scale: Maybe, count: int) -> None:
        room, dtype = features(self.pages(cache)), self.x.dtype
        require(room == count, f"a slot of {name} has {room} features, not {count}")
        require(
            cache.dtype == dtype if scale is None else cache.element_size() == 1,
            f"{name} is {cache.dtype}; it must be {dtype} without a scale, and of 8 bits with one",
        )


_INPUTS = f"x gamma cos sin index {_CACHES} {_FACTORS}"
_REST = "epsilon cache_mode wants_outputs key_out value_out"


class KvWrite(FusedWrite):
    """Without `value`, x is MLA's latent and then its rope part. With it, x is the key."""

    prototypes = {
        "aclnnKvRmsNormRopeCache": f"{_INPUTS} {_REST}",
        "aclnnKvRmsNormRopeCacheV2": f"{_INPUTS} value {_REST}",
    }

    gamma: Tensor
    value: Maybe = None
    epsilon: float
    wants_outputs: bool

    def __post_init__(self) -> None:
        self.mode = self.cache_mode or "Norm"

    def pages(self, cache: Tensor) -> Tensor:
        if self.mode == "Norm":
            return slots_inside(cache)
        return nz_in_disguise(cache) if self.mode.endswith("NZ") else cache

    def check(self) -> None:
        require_among("cache_mode", self.mode, _CACHE_MODES)
        batch, heads, length, size = self.x.shape
        normed, turned = len(self.gamma), self.cos.shape[3]
        sizes = (turned, normed) if self.value is None else (normed, self.value.shape[3])
        require(
            size == (sum(sizes) if self.value is None else normed)
            and self.cos.shape == self.sin.shape,
            f"kv has {size} features, gamma {normed}, cos {turned} and sin {self.sin.shape[3]}",
        )
        self.cos.expand(batch, heads, length, -1)
        self.check_cache("k_cache", self.key_cache, self.key_scale, heads * sizes[0])
        self.check_cache("ckv_cache", self.value_cache, self.value_scale, heads * sizes[1])
        count = batch * (-(-length // self.key_cache.shape[1]) if "BLK" in self.mode else length)
        require_count("index", self.index, count)

    @limit(source=_README)
    def blocks_are_aligned(self) -> Faults:
        multiple = BLOCK_BYTES // min(self.key_cache.itemsize, self.value_cache.itemsize)
        if self.mode != "Norm" and (size := self.key_cache.shape[1]) % multiple:
            yield untileable(f"the block size is {size}; it must be a multiple of {multiple}")

    @limit(source=_README, operators=["aclnnKvRmsNormRopeCache"])
    def one_latent(self) -> Faults:
        if self.x.shape[1] != 1:
            yield untileable(f"kv has {self.x.shape[1]} heads; without v it has one")
        is_quantised = self.key_scale is not None or self.value_scale is not None
        if is_quantised and self.mode == "Norm" and self.chip in ON_910B:
            yield untileable("a cache of mode Norm cannot be quantised", "Use a paged cache")


class QkvWrite(FusedWrite):
    prototypes = {
        "aclnnQkvRmsNormRopeCache": f"""
            x query_gamma key_gamma cos sin index query_out {_CACHES} {_FACTORS} sizes head_counts
            epsilon cache_mode query_copy key_out value_out"""
    }

    query_gamma: Tensor
    key_gamma: Tensor
    query_out: Out
    sizes: list[int]
    head_counts: list[int]
    epsilon: float
    query_copy: Out | None

    def __post_init__(self) -> None:
        batch, length, heads, size = self.sizes
        self.query, self.key, self.value = self.x.view(batch, length, heads, size).split(
            self.head_counts, 2
        )
        self.angles = self.cos.reshape(batch, -1, 1, size), self.sin.reshape(batch, -1, 1, size)

    def pages(self, cache: Tensor) -> Tensor:
        return slots_inside(cache)

    def check(self) -> None:
        require_among("cache_mode", self.cache_mode, (None, "PA_NZ"))
        self.check_cache("k_cache", self.key_cache, self.key_scale, features(self.key))
        self.check_cache("v_cache", self.value_cache, self.value_scale, features(self.value))
        require_shape("index", self.index, len(self.x))
        require_shape("q_out", self.query_out, len(self.x), features(self.query))


class DequantisingWrite(FusedWrite):
    prototypes = {
        "aclnnDequantRopeQuantKvcache": f"""
            x cos sin {_CACHES} index {_FACTORS} weight_scale token_scale bias splits quant_mode layout
            wants_outputs cache_mode query_out key_out value_out"""
    }

    key_scale: Tensor
    value_scale: Tensor
    weight_scale: Maybe
    token_scale: Maybe
    bias: Maybe
    splits: Ints
    quant_mode: str | None
    layout: str | None
    wants_outputs: bool
    query_out: Out

    def check(self) -> None:
        x, splits, (_, _, heads, size) = self.x, self.splits or [], self.key_cache.shape
        require_among("quant_mode", self.quant_mode, (None, "static"))
        require_among("the layout", self.layout, (None, "BSND"))
        require_among("cache_mode", self.cache_mode, (None, "contiguous", "page"))
        require(
            x.is_floating_point() or self.weight_scale is not None, "an int32 x needs weight_scale"
        )
        require(
            splits[1:] == [heads * size] * 2
            and sum(splits) == x.shape[-1]
            and splits[0] % size == 0,
            f"size_splits is {splits}, for {x.shape[-1]} features and {heads} key heads of {size}",
        )
        require_shape("v_cache", self.value_cache, *self.key_cache.shape)
        count = x.shape[:-1].numel() if self.cache_mode == "page" else len(x)
        require_count("indices", self.index, count)
