"""examples/serve_llm.py, on a tiny random model."""

import runpy
import types

import pytest
import torch
import torch_npu
from transformers import LlamaConfig, LlamaForCausalLM

import torch_ascend_ops
from support import ROOT

example = types.SimpleNamespace(**runpy.run_path(ROOT / "examples/serve_llm.py"))
LIMIT = 5


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    sizes = {"hidden_size": 256, "intermediate_size": 128, "vocab_size": 64, "num_hidden_layers": 2}
    config = LlamaConfig(
        num_attention_heads=4, num_key_value_heads=2, initializer_range=0.1, **sizes
    )
    return LlamaForCausalLM(config).requires_grad_(False)


@pytest.fixture(scope="module")
def prompts():
    # The second crosses into another block while it is decoded. With this seed, no two best logits
    # are within float16's rounding of each other.
    generator = torch.Generator().manual_seed(2)
    return [torch.randint(64, (length,), generator=generator).tolist() for length in (3, 126, 140)]


def test_replies_are_those_of_transformers(model, prompts):
    # So the first request ends early, and the others go on without it.
    stop = example.reference_reply(model, prompts[0], 2, 0)[1]
    expected = [example.reference_reply(model, prompt, LIMIT, stop) for prompt in prompts]
    assert {2, LIMIT} <= set(map(len, expected))
    server = example.Server(model, example.blocks_needed(prompts, LIMIT), example.plain)
    assert server.generate(prompts, LIMIT, stop) == expected
    assert sorted(server.free_blocks) == list(range(5))


@pytest.fixture
def _private_formats():
    torch_npu.npu.config.allow_internal_format = True
    yield
    torch_npu.npu.config.allow_internal_format = False


@pytest.mark.usefixtures("_private_formats")
def test_w8a8_in_nz_moves_the_logits_a_little(model, prompts):
    exact = torch.stack([model(torch.tensor([prompt])).logits[0, -1] for prompt in prompts])
    with torch_ascend_ops.trace() as calls:
        moved = example.Server(model, 4, example.w8a8).next_logits(prompts)
    assert "aclnnQuantMatmulWeightNz" in [call.name for call in calls]
    assert 0.003 < (moved - exact).norm() / exact.norm() < 0.1
    assert "for 3 of 3 prompts" in example.describe_movement(exact, exact + 1)
