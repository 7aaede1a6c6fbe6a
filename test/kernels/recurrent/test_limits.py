"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch_npu

from support.limits import Cases, ints, zeros

CASES = Cases()
case = CASES.add


def inputs(heads, size):
    query, key, value = zeros(3, 1, heads, size).bfloat16()
    options = {"beta": zeros(1, heads).bfloat16(), "actual_seq_lengths": ints(1) + 1, "scale": 1.0}
    return (query, key, value), zeros(1, heads, size, size).bfloat16(), options


def by_token(heads, size=16):
    tensors, states, options = inputs(heads, size)
    torch_npu.npu_recurrent_gated_delta_rule(*tensors, states, ssm_state_indices=ints(1), **options)


def by_chunk(heads, size=16):
    tensors, states, options = inputs(heads, size)
    torch_npu.npu_chunk_gated_delta_rule(*tensors, initial_state=states, **options)


case("head_count_and_size", by_token, 256, 257, "heads is 257")
case("head_count_and_size", partial(by_token, 1), 512, 528, "size is 528")
case("head_count_and_size", by_chunk, 64, 65, "heads is 65")
case("head_count_and_size", partial(by_chunk, 1), 128, 144, "size is 144")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
