"""ATB's caches, against float64 formulas."""

import pytest
import torch
import torch_npu

import torch_ascend_ops
from support import llm
from support.npu import on_npu


def ints(values):
    return torch.tensor(values, dtype=torch.int32)


@pytest.mark.matrix("queue1")
def test_caches_keep_what_is_stored():
    key, value = on_npu(torch.randn(2, 20, 2, 32).half().unbind())
    caches = on_npu(torch.zeros(3, 3, 16, 2, 32).half().unbind())
    slots = ints([*range(32, 48), *range(4)]).npu()
    with torch_ascend_ops.trace() as calls:
        torch_npu._npu_reshape_and_cache(key, value, *caches[:2], slots)
        torch.npu.synchronize()
    assert "ReshapeAndCacheOperation" in [call.name for call in calls]
    torch_npu._npu_reshape_and_cache_siso(key, caches[2], slots)
    loaded = torch_npu.atb.npu_paged_cache_load(*caches[:2], ints([[2, 0]]).npu(), ints([20]).npu())
    expected = torch.zeros(48, 2, 32).half().index_copy(0, slots.cpu().long(), key.cpu())
    assert torch.equal(caches[0].cpu().flatten(0, 1), expected)
    assert torch.equal(caches[2].cpu().flatten(0, 1), expected)
    assert torch.equal(torch.stack(loaded).cpu(), torch.stack([key, value]).cpu())


@pytest.mark.parametrize("is_static", [False, True])
def test_mla_preprocess(is_static):
    x, cos, sin, key_up = (
        torch.randn(shape).half() for shape in ((2, 256), (2, 64), (2, 64), (2, 128, 512))
    )
    gammas = [torch.rand(size).half() for size in (256, 1536, 512)]
    down, up = (
        torch.randint(-99, 99, shape, dtype=torch.int8) for shape in ((2112, 256), (384, 1536))
    )
    step, options = 1 / 32 if is_static else 1, {}
    if is_static:
        scale, offset = on_npu([torch.tensor([step]).half(), torch.zeros(1, dtype=torch.int8)])
        options = {
            "quant_scale0": scale,
            "quant_offset0": offset,
            "quant_scale1": scale,
            "quant_offset1": offset,
        }
        options |= {"quant_mode": "per_tensor_quant_asymm"}
    tensors = []
    for gamma, weight in zip(gammas, (down, up), strict=False):
        tiles = llm.as_nz(weight[None, :, None])
        tensors += [gamma, gamma / 8, tiles, torch.full((len(weight),), step / 1000)]
    caches = torch.zeros(1, 16, 1, 512).half(), torch.zeros(1, 16, 1, 64).half()
    inputs = on_npu([x, *tensors, gammas[2], cos, sin, key_up, *caches, ints([5, 2])])
    query, latent, query_rope, key_rope = (
        x.cpu() for x in torch_npu.atb.npu_mla_preprocess(*inputs, **options)
    )

    first = (llm.rms_norm(x, gammas[0], 1e-5) + gammas[0] / 8) @ down.double().T / 1000
    heads = (
        (llm.rms_norm(first[:, 576:], gammas[1], 1e-5) + gammas[1] / 8) @ up.double().T / 1000
    ).view(2, 2, 192)
    for ours, exact in (
        (query, torch.einsum("thd,hdc->thc", heads[..., :128], key_up.double())),
        (query_rope, llm.rope(heads[..., 128:], cos[:, None], sin[:, None])),
        (latent[0, [5, 2], 0], llm.rms_norm(first[:, :512], gammas[2], 1e-5)),
        (key_rope[0, [5, 2], 0], llm.rope(first[:, 512:576], cos, sin)),
    ):
        assert (ours - exact).norm() < 0.04 * exact.norm()
