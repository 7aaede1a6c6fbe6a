"""ATB's prologue of multi-head latent attention, with int8 weights."""

from torch import Tensor

from .. import ON_910B, Broken, Call, Faults, Maybe, Out, limit, require

_PLAIN_CACHES, _INT8_NZ_CACHES = 1, 2
_PER_TOKEN = 1


class MlaPreprocess(Call, of="AtbMLAPreprocess"):
    x: Tensor
    gamma0: Tensor
    beta0: Tensor
    scale0: Maybe
    offset0: Maybe
    down: Tensor
    descale0: Tensor
    bias0: Maybe
    gamma1: Tensor
    beta1: Tensor
    scale1: Maybe
    offset1: Maybe
    up: Tensor
    descale1: Tensor
    bias1: Maybe
    gamma2: Tensor
    cos: Tensor
    sin: Tensor
    key_up: Tensor
    latent_cache: Tensor
    rope_cache: Tensor
    slots: Tensor
    latent_scale: Maybe
    query_scale: Maybe
    epsilon: float
    cache_mode: int
    quant_mode: int
    query: Out
    latent_out: Out
    query_rope: Out
    rope_out: Out

    def __post_init__(self) -> None:
        # `down` gives the latent, its rope part, then the query's.
        self.splits = [len(self.gamma2), self.cos.shape[-1], len(self.gamma1)]
        self.is_static = self.quant_mode != _PER_TOKEN
        self.is_nz = self.cache_mode != _PLAIN_CACHES
        self.is_int8 = self.cache_mode == _INT8_NZ_CACHES

    def check(self) -> None:
        rows, hidden = sum(self.splits), self.x.shape[1]
        require(self.down.numel() == rows * hidden, f"wdqkv must be [{rows}, {hidden}]")
        if self.is_static and (self.scale0 is None or self.scale1 is None):
            raise ValueError("quant_scale0 or 1 is absent")
        if self.is_int8 and (self.latent_scale is None or self.query_scale is None):
            raise ValueError("int8 needs its scales")

    @limit(ON_910B, source="Ascend/op-plugin: op_plugin/python/atb/_atb_api_docs.py")
    def preprocessed_tokens(self) -> Faults:
        if len(self.x) > 1024:
            yield Broken(f"there are {len(self.x)} tokens; the limit is 1024", "Split the batch")
