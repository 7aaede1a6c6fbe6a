"""ATB's prologue of multi-head latent attention, with int8 weights."""

from typing import Any

import torch
from torch import Tensor

from ...._cann.operators.caches.atb import MlaPreprocess
from ...math import paging
from ...math.cache_scales import for_cache
from ...math.norms import rms_norm
from ...math.quantization import decode_scale, encode, quantized, static_int8
from ...math.rope import rotate
from .. import kernel


def _projected(call: MlaPreprocess, x: Tensor, *parameters: Any) -> Tensor:
    """Normalised, quantised, and multiplied by the weight."""
    gamma, beta, scale, offset, weight, descale, bias = parameters
    y = rms_norm(x, gamma, call.epsilon)[0] + beta
    matrix = paging.untiled(weight).squeeze(0) if weight.dim() == 4 else weight
    if call.is_static and scale is not None:
        product = static_int8(y, scale, offset).double() @ matrix.double().T
        product = (product if bias is None else product + bias).float()
    else:
        codes, step = quantized(y, torch.int8)
        product = (codes.float() @ matrix.float().T) * step
    return (product * decode_scale(descale)).to(call.x.dtype)


@kernel(trial=False, has_cpp_entry=True)
def mla_preprocess(call: MlaPreprocess) -> None:
    down = call.gamma0, call.beta0, call.scale0, call.offset0, call.down, call.descale0, call.bias0
    up = call.gamma1, call.beta1, call.scale1, call.offset1, call.up, call.descale1, call.bias1
    latent, rope, low = _projected(call, call.x, *down)[:, None].split(call.splits, 2)
    heads = _projected(call, low[:, 0], *up).unflatten(1, (len(call.key_up), -1))
    plain, turned = heads.tensor_split([-call.splits[1]], 2)
    matrices = paging.untiled(call.key_up) if call.key_up.dim() == 4 else call.key_up
    absorbed = (plain.float().transpose(0, 1) @ matrices.float()).transpose(0, 1)
    if call.is_int8 and call.query_scale is not None:
        absorbed = encode(absorbed * call.query_scale[:, None], torch.int8)
    call.query.copy_(absorbed)
    angles = call.cos[:, None], call.sin[:, None]
    call.query_rope.copy_(rotate(turned, *angles))
    latent, _ = rms_norm(latent, call.gamma2, call.epsilon)
    for cache, out, tokens, scale in (
        (call.latent_cache, call.latent_out, latent, call.latent_scale if call.is_int8 else None),
        (call.rope_cache, call.rope_out, rotate(rope, *angles), None),
    ):
        if out.data_ptr() != cache.data_ptr():
            out.copy_(cache)
        pages = paging.slots_inside(out) if call.is_nz else out
        paging.write(pages, call.slots, for_cache(tokens, out.dtype, scale, divides=True))
