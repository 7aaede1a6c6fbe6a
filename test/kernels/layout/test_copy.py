"""The host runtime's copies and casts, against the CPU."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

DTYPES = [torch.uint8, torch.float16, torch.bfloat16, torch.float32, torch.int64, torch.complex128]


@settings(max_examples=200)
@given(
    shape=st.lists(st.sampled_from([1, 2, 3, 4, 5, 70]), min_size=1, max_size=2),
    long_side=st.sampled_from([64, 131, 1400]),
    dtypes=st.tuples(st.sampled_from(DTYPES[:-1]), st.sampled_from(DTYPES)),
    data=st.data(),
)
def test_permuted_copy(shape, long_side, dtypes, data):
    shape = data.draw(st.permutations([*shape, long_side // (1 + 9 * (shape == [70, 70]))]))
    order = data.draw(st.permutations(range(len(shape))))
    margin = data.draw(st.sampled_from([0, 1]))
    source = (torch.rand(shape) * 200).to(dtypes[0]).to(data.draw(st.sampled_from(dtypes)))
    *outer, inner = source.permute(order).shape
    target = torch.zeros(*outer, inner + margin, dtype=dtypes[1])
    on_device = target.npu()
    on_device[..., margin:].copy_(source.npu().permute(order))
    target[..., margin:].copy_(source.permute(order))
    assert on_device.cpu().equal(target)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
# Contiguous rows may use the CPU's own instructions; strided ones use kernels/common/half.h.
@pytest.mark.parametrize("step", [1, 2])
def test_every_16_bit_value_and_rounding_boundary(dtype, step):
    def check(values, to):
        spread = values.repeat_interleave(step).npu()[::step]
        result = torch.empty(len(values), dtype=to, device="npu").copy_(spread).cpu()
        expected = values.to(to)
        assert result.isnan().equal(expected.isnan())
        numbers = ~expected.isnan()
        assert result[numbers].view(torch.int16).equal(expected[numbers].view(torch.int16))

    check(torch.arange(-(2**15), 2**15).short().view(dtype), torch.float32)
    # Rounding depends on the top 20 bits of a float32, and on whether any lower one is set.
    tops = torch.arange(-(2**19), 2**19, dtype=torch.int32) << 12
    floats = tops[:, None] | torch.tensor([0, 1, 0xFFF], dtype=torch.int32)
    check(floats.view(torch.float32).flatten(), dtype)
