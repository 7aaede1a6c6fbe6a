"""The prologue of multi-head latent attention (MLA): from a layer's input to its query and cache."""

import enum

from torch import Tensor

from ...checks import require, require_among, require_shape, untileable
from ...paging import features, nz_in_disguise
from .. import Call, Faults, Maybe, Out, limit, manual_page

_V2, _V3 = ACLNN_OPERATORS = "aclnnMlaPrologV2WeightNz", "aclnnMlaPrologV3WeightNz"
_WEIGHTS = "x query_down query_up key_up key_down query_gamma key_gamma sin cos"
_SCALES = "x_scale query_down_scale query_up_scale key_down_scale latent_scale rope_scale smoothing"
_INPUTS = f"{_WEIGHTS} index latent_cache rope_cache {_SCALES}"
_OPTIONS = "rmsnorm_epsilon_cq rmsnorm_epsilon_ckv cache_mode"
_CACHE_MODES = ("PA_BSND", "PA_NZ", "PA_BLK_BSND", "PA_BLK_NZ", "BSND", "TND")


class CacheQuantisation(enum.IntEnum):
    NONE = 0
    TENSOR = 1
    CHANNEL = 2
    # A slot holds the latent, the rope part in bfloat16, and a float32 scale for each tile.
    TILE = 3


class MlaProlog(Call):
    prototypes = {
        "MlaProlog": f"{_INPUTS} query query_rope",
        _V2: f"{_INPUTS} {_OPTIONS} query query_rope query_scale",
        _V3: f"""
            {_WEIGHTS} latent_cache rope_cache index {_SCALES} ends clip {_OPTIONS}
            weight_quantisation cache_quantisation query_quantisation holds_rope holds_scales tile_size
            query_factor key_factor query query_rope query_scale query_latent query_latent_scale""",
    }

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
    rmsnorm_epsilon_cq: float
    rmsnorm_epsilon_ckv: float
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

    def __post_init__(self) -> None:
        self.mode = self.cache_mode or "PA_BSND"
        self.is_tiled = self.cache_quantisation == CacheQuantisation.TILE

    def pages(self, cache: Tensor) -> Tensor:
        if self.mode == "TND":
            return cache[None]
        return nz_in_disguise(cache) if "NZ" in self.mode else cache

    def check(self) -> None:
        mode, is_tiled, hidden = self.mode, self.is_tiled, self.x.shape[-1]
        require_among("cache_mode", mode, _CACHE_MODES)
        require(self.index is not None or "PA" not in mode, f"{mode} needs cache_index")
        if "BLK" in mode and self.x.dim() != 3 and self.x.numel():
            require(self.ends is not None, f"with packed tokens, {mode} needs actual_seq_len")
        require(
            bool(self.holds_rope) == bool(self.holds_scales) == is_tiled,
            "both repo modes are 1 with kv_cache_quant_mode 3, and 0 otherwise",
        )
        heads, size, latent = self.key_up.shape
        rank, rope = len(self.query_gamma), self.cos.shape[-1]
        for name, weight, shape, scale in (
            ("weight_dq", self.query_down, (hidden, rank), self.query_down_scale),
            ("weight_uq_qr", self.query_up, (rank, heads * (size + rope)), self.query_up_scale),
            ("weight_dkv_kr", self.key_down, (hidden, latent + rope), self.key_down_scale),
            ("token_x", self.x, (*self.cos.shape[:-1], hidden), self.x_scale),
        ):
            require_shape(name, weight, *shape)
            require(
                (scale is None) == (weight.element_size() > 1),
                f"{name} is {weight.dtype}; it has a dequantisation scale if, and only if, of 8 bits",
            )
        slot = latent + is_tiled * (2 * rope + 4 * (latent // self.tile_size))
        require(features(self.pages(self.latent_cache)) == slot, f"a slot needs {slot} elements")
        require(
            is_tiled or (self.latent_scale is None) == (self.latent_cache.element_size() > 1),
            "kv_cache has quant_scale_ckv if, and only if, it is quantised",
        )

    @limit(source=manual_page("npu_mla_prolog_v3"), operators=ACLNN_OPERATORS)
    def latent_sizes(self) -> Faults:
        sizes = [*self.key_up.shape[1:], self.cos.shape[-1]]
        if sizes not in ([128, 512, 64], [192, 512, 64]):
            yield untileable(
                f"the sizes of a head, the latent and the rope part are {sizes}; they must be "
                "128 or 192, 512 and 64"
            )
