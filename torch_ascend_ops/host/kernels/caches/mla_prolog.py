"""The prologue of multi-head latent attention (MLA): from a layer's input to its query and cache."""

from __future__ import annotations

import dataclasses
import enum
from typing import Any

import torch
from torch import Tensor

from ...math import paging
from ...math.cache_scales import for_cache
from ...math.microscaling import MX_BLOCK, ScaleAlgorithm, block_maxima, shared_exponents, spread
from ...math.quantization import (
    decode,
    divided,
    encode,
    largest_magnitude,
    store_codes,
    value_range,
)
from ...math.rope import Pairing, rotate
from .. import Maybe, Out, aclop, require
from .._phases import Phases, versions
from .rope_cache import rms_norm

_CACHE_MODES = ("PA_BSND", "PA_NZ", "PA_BLK_BSND", "PA_BLK_NZ", "BSND", "TND")


class CacheQuantisation(enum.IntEnum):
    NONE = 0
    TENSOR = 1
    CHANNEL = 2
    # A slot holds the latent, the rope part in bfloat16, and a float32 scale for each tile.
    TILE = 3


def _is_mx(scale: Maybe) -> bool:
    return scale is not None and scale.element_size() == 1


def _restored(stored: Tensor, scale: Maybe, *, is_weight: bool) -> Tensor:
    """A scale is for a token, or a weight's column, or 32 elements of either."""
    if scale is None:
        return decode(stored)
    rows = decode(stored.mT if is_weight else stored)
    factors = decode(scale).reshape(len(rows), -1)
    rows = rows * (spread(factors, 1, MX_BLOCK, rows.shape[1]) if _is_mx(scale) else factors)
    return rows.mT if is_weight else rows


def _per_row(x: Tensor, dtype: torch.dtype, share: Tensor | float = 1) -> tuple[Tensor, Tensor]:
    """Quantised so that this share of a row's largest magnitude fills the range; and the scales."""
    largest = largest_magnitude(x) * share
    scale = largest / value_range(dtype)[1]
    return encode(divided(x.clamp(-largest, largest), scale), dtype), scale


def _as_stored(x: Tensor) -> Tensor:
    """The chip keeps each step's result in bfloat16."""
    return x.bfloat16().float()


@dataclasses.dataclass(kw_only=True)
class _Prologue:
    x: Tensor
    query_down: Tensor
    query_up: Tensor
    key_up: Tensor
    key_down: Tensor
    query_gamma: Tensor
    key_gamma: Tensor
    sin: Tensor
    cos: Tensor
    index: Maybe
    latent_cache: Out
    rope_cache: Out
    x_scale: Maybe
    query_down_scale: Maybe
    query_up_scale: Maybe
    key_down_scale: Maybe
    latent_scale: Maybe
    rope_scale: Maybe
    smoothing: Maybe
    ends: Maybe = None
    clip: Maybe = None
    query_epsilon: float
    key_epsilon: float
    cache_mode: str | None
    # The dtypes and scales already say what the first and the third do.
    weight_quantisation: int = 0
    cache_quantisation: int = CacheQuantisation.NONE
    query_quantisation: int = 0
    holds_rope: int = 0
    holds_scales: int = 0
    tile_size: int = 128
    query_factor: float = 1.0
    key_factor: float = 1.0
    query: Out
    query_rope: Out
    query_scale: Out | None = None
    query_latent: Out | None = None
    query_latent_scale: Out | None = None

    def _as_pages(self, cache: Tensor) -> Tensor:
        if self.cache_mode == "TND":
            return cache[None]
        return paging.nz_in_disguise(cache) if "NZ" in (self.cache_mode or "") else cache

    def _check(self) -> None:
        mode = self.cache_mode or "PA_BSND"
        require(mode in _CACHE_MODES, f"cache_mode is {mode!r}, not one of {_CACHE_MODES}")
        require(self.index is not None or "PA" not in mode, f"{mode} needs cache_index")
        is_tiled = self.cache_quantisation == CacheQuantisation.TILE
        require(
            bool(self.holds_rope) == bool(self.holds_scales) == is_tiled,
            "both repo modes are 1 with kv_cache_quant_mode 3, and 0 otherwise",
        )
        (heads, size, latent), rope, hidden = (
            self.key_up.shape,
            self.cos.shape[-1],
            self.x.shape[-1],
        )
        rank = len(self.query_gamma)
        for name, weight, shape, scale in (
            ("weight_dq", self.query_down, (hidden, rank), self.query_down_scale),
            ("weight_uq_qr", self.query_up, (rank, heads * (size + rope)), self.query_up_scale),
            ("weight_dkv_kr", self.key_down, (hidden, latent + rope), self.key_down_scale),
            ("token_x", self.x, (*self.cos.shape[:-1], hidden), self.x_scale),
        ):
            require(
                weight.shape == shape, f"{name} has shape {list(weight.shape)}, not {list(shape)}"
            )
            require(
                (scale is None) == (weight.element_size() > 1),
                f"{name} is {weight.dtype}; it has a dequantisation scale if, and only if, of 8 bits",
            )
        slot = latent + is_tiled * (2 * rope + 4 * (latent // self.tile_size))
        require(
            paging.features(self._as_pages(self.latent_cache)) == slot,
            f"a slot needs {slot} elements",
        )
        require(
            is_tiled or (self.latent_scale is None) == (self.latent_cache.element_size() > 1),
            "kv_cache has quant_scale_ckv if, and only if, it is quantised",
        )

    def _slots(self, count: int) -> Tensor:
        if self.index is None or self.cache_mode in ("BSND", "TND"):
            return torch.arange(count)
        if "BLK" not in (self.cache_mode or ""):
            return self.index
        if self.x.dim() == 3:
            lengths = [self.x.shape[1]] * len(self.x)
        elif self.ends is not None:
            lengths = self.ends.diff(prepend=self.ends.new_zeros(1)).tolist()
        else:
            raise ValueError(f"with packed tokens, {self.cache_mode} needs actual_seq_len")
        return paging.slots_in_blocks(self.index, lengths, self.latent_cache.shape[1])

    def _query_latent(self, x: Tensor) -> Tensor:
        """As the next product reads it."""
        down = x @ _restored(self.query_down, self.query_down_scale, is_weight=True)
        down = _as_stored(down) if self.x_scale is None else down
        latent = rms_norm(down, self.query_gamma, self.query_epsilon) * self.query_factor
        if self.smoothing is not None:
            latent *= self.smoothing
        dtype = self.query_up.dtype
        if self.query_up_scale is None:
            stored, scale = latent.to(dtype), None
        elif _is_mx(self.query_up_scale):
            scale = shared_exponents(block_maxima(latent, 1, MX_BLOCK), dtype, ScaleAlgorithm.FLOOR)
            stored = encode(latent / spread(decode(scale), 1, MX_BLOCK, latent.shape[1]), dtype)
        else:
            stored, scale = _per_row(latent, dtype)
        for out, result in (self.query_latent, stored), (self.query_latent_scale, scale):
            if out is not None and result is not None and out.numel():
                store_codes(out, result.view(out.shape))
        return _restored(stored, scale, is_weight=False)

    def _write_query(self, x: Tensor, cos: Tensor, sin: Tensor) -> None:
        heads, size, _ = self.key_up.shape
        up = self._query_latent(x) @ _restored(self.query_up, self.query_up_scale, is_weight=True)
        up = _as_stored(up).view(len(x), heads, -1)
        query = (up[..., :size].transpose(0, 1) @ self.key_up.float()).transpose(0, 1)
        rope = rotate(up[..., size:], cos, sin, Pairing.INTERLEAVE_HALF)
        scale = torch.zeros(1)
        if self.query.element_size() == 1 and self.latent_scale is not None:
            query, scale = _per_row(_as_stored(query), self.query.dtype)
            # Attention applies the query's and the cache's scales to the rope part as well.
            rope = divided(rope * self.latent_scale, scale)
        if self.query_scale is not None and self.query_scale.numel():
            self.query_scale.copy_(scale)
        store_codes(self.query, query.to(self.query.dtype).reshape(self.query.shape))
        self.query_rope.copy_(rope.reshape(self.query_rope.shape))

    def _write_caches(self, x: Tensor, cos: Tensor, sin: Tensor) -> None:
        down = x @ _restored(self.key_down, self.key_down_scale, is_weight=True)
        latent, rope = down[:, None].tensor_split([len(self.key_gamma)], -1)
        latent = rms_norm(latent, self.key_gamma, self.key_epsilon) * self.key_factor
        rope = rotate(rope, cos, sin, Pairing.INTERLEAVE_HALF)
        slots, pages = self._slots(len(x)), self._as_pages(self.latent_cache)
        if self.cache_quantisation == CacheQuantisation.TILE:
            tiles = latent.unflatten(-1, (-1, self.tile_size))
            stored, scales = _per_row(tiles, pages.dtype, 1 if self.clip is None else self.clip)
            parts = [
                part.flatten(1).view(torch.uint8) for part in (stored, rope.bfloat16(), scales)
            ]
            paging.write(pages, slots, torch.cat(parts, 1))
            return
        paging.write(pages, slots, for_cache(latent, pages.dtype, self.latent_scale))
        pages = self._as_pages(self.rope_cache)
        paging.write(pages, slots, for_cache(rope, pages.dtype, self.rope_scale))

    def run(self) -> Phases:
        self._check()
        yield
        if self.x.numel():
            x = _restored(self.x.flatten(0, -2), self.x_scale, is_weight=False)
            angles = self.cos.reshape(len(x), 1, -1), self.sin.reshape(len(x), 1, -1)
            self._write_query(x, *angles)
            self._write_caches(x, *angles)


_WEIGHTS = "x query_down query_up key_up key_down query_gamma key_gamma sin cos"
_SCALES = "x_scale query_down_scale query_up_scale key_down_scale latent_scale rope_scale smoothing"
_INPUTS = f"{_WEIGHTS} index latent_cache rope_cache {_SCALES}"
_OPTIONS = "query_epsilon key_epsilon cache_mode"

versions(
    __name__,
    _Prologue,
    _Prologue.run,
    aclnnMlaPrologV2WeightNz=f"{_INPUTS} {_OPTIONS} query query_rope query_scale",
    aclnnMlaPrologV3WeightNz=f"""
        {_WEIGHTS} latent_cache rope_cache index {_SCALES} ends clip {_OPTIONS}
        weight_quantisation cache_quantisation query_quantisation holds_rope holds_scales tile_size
        query_factor key_factor query query_rope query_scale query_latent query_latent_scale""",
)


@aclop("MlaProlog", writes=True)
def mla_prolog(
    *tensors: Any, rmsnorm_epsilon_cq: float, rmsnorm_epsilon_ckv: float, cache_mode: str
) -> None:
    """Its last two outputs are copies of the two caches."""
    names = f"{_INPUTS} query query_rope".split()
    named: dict[str, Any] = dict(zip(names, tensors[:-2], strict=True))
    epsilons: dict[str, Any] = {
        "query_epsilon": rmsnorm_epsilon_cq,
        "key_epsilon": rmsnorm_epsilon_ckv,
    }
    list(_Prologue(**named, **epsilons, cache_mode=cache_mode).run())
    for copy, name in zip(tensors[-2:], ("latent_cache", "rope_cache"), strict=True):
        copy.copy_(named[name])
