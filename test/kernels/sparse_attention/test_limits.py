"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch
import torch_npu

from support.limits import Cases, ints, refused_result, zeros
from support.npu import assert_near, on_npu

ON_950 = pytest.mark.matrix("ascend950", only=True)
CASES = Cases()
case = CASES.add


def indexer(size):
    operands = zeros(1, 1, 8, size), zeros(1, 16, 1, size), zeros(1, 1, 8)
    torch_npu.npu_lightning_indexer(*operands, sparse_count=8)


def chosen(size=512, key_heads=1, block_size=1):
    key, choice = zeros(1, 4, key_heads, size), ints(1, 1, key_heads, 1)
    ropes = {"query_rope": zeros(1, 1, 2, 64), "key_rope": zeros(1, 4, key_heads, 64)}
    options = {"sparse_block_size": block_size, "attention_mode": 2, **ropes}
    torch_npu.npu_sparse_flash_attention(zeros(1, 1, 2, size), key, key, choice, 1.0, **options)


def packed_query(key_layout):
    key, lengths = zeros(1, 4, 1, 512) if key_layout == "BSND" else zeros(4, 1, 512), ints(1) + 1
    options = {"actual_seq_lengths_query": lengths, "actual_seq_lengths_kv": lengths}
    operands = zeros(1, 2, 512), key, key, ints(1, 1, 1), 1.0
    torch_npu.npu_sparse_flash_attention(
        *operands, layout_query="TND", layout_kv=key_layout, **options
    )


def blocks(size=64, key_heads=1):
    operands = *zeros(3, 1, 1, 2, size), zeros(1, 1, 1, 1, dtype=torch.int8) + 1, [128, 128]
    layouts = {"q_input_layout": "BNSD", "kv_input_layout": "BNSD"}
    torch_npu.npu_block_sparse_attention(*operands, num_key_value_heads=key_heads, **layouts)


def compress(size=16, stride=16, end=160):
    x, weight = zeros(160, 1, 16), zeros(size, 1)
    torch_npu.npu_nsa_compress(x, weight, size, stride, actual_seq_len=[end])


def compress_into_cache(size):
    operands = zeros(1, 128, 1, 16), zeros(size, 1), ints(1), size, 16, 128
    options = {"block_table": ints(1, 1), "actual_seq_len": [size], "cache": zeros(1, 1, 16)}
    torch_npu.npu_nsa_compress_infer(*operands, **options)


def rank(block_size=16, sequences=1):
    ends = {"actual_seq_qlen": [2], "actual_cmp_seq_kvlen": [2]}
    operands = *zeros(3, 2, 1, 16), 1.0, 1, 16, 16, block_size, 1
    torch_npu.npu_nsa_compress_attention(*operands, actual_sel_seq_kvlen=[1] * sequences, **ends)


def selected(block_size=16, size=192):
    operands = *zeros(2, 16, 1, size), zeros(16, 1, 128), ints(16, 1, 1), 1.0, 1, block_size, 1
    torch_npu.npu_nsa_select_attention(*operands, actual_seq_qlen=[16], actual_seq_kvlen=[16])


case("indexer_sizes", indexer, 128, 64, "must be 128")
case("one_layout", packed_query, "TND", "BSND", "one layout")
case("latent_sizes", chosen, 512, 256, "must be 512")
case("key_sizes", partial(chosen, 512), 1, 2, "key heads is 2")
case("sparse_block_size", partial(chosen, 512, 1), 4, 3, "block size is 3")
case("sparse_block_size", partial(chosen, 512, 1), 1, 2, "must be 1", ON_950)
case("block_sizes", blocks, 64, 32, "64 or 128")
case("keys_are_described", partial(blocks, 64), 1, 2, "lacks 2 heads")
case("window_sizes", compress, 128, 144, "to 128")
case("windows_leave_no_gap", partial(compress, 16), 16, 32, "stride is 32")
case("every_token_is_used", partial(compress, 16, 16), 160, 144, "end in 160")
case("window_sizes", compress_into_cache, 64, 80, "to 64")
case("window_sizes", rank, 128, 144, "selection's block size is 144")
case("blocks_are_counted", partial(rank, 16), 1, 2, "one value a sequence")
case("selected_block_size", selected, 16, 8, "multiple of 16")
case("head_sizes", partial(selected, 16), 192, 128, "must be 192")


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()


def test_compression_passes_over_gaps_and_spare_tokens():
    x, weight = torch.randn(96, 1, 16).half(), torch.randn(16, 1).half()
    operands = *on_npu((x, weight)), 16, 32
    y = refused_result(torch_npu.npu_nsa_compress, *operands, actual_seq_len=[48])
    windows = torch.stack([x[:16], x[32:48]]).double()
    assert_near(y, (windows * weight[..., None]).sum(1))
