"""Top-k, top-p and min-p, against a loop over plain numbers."""

import math

import pytest
import torch
import torch_npu
from hypothesis import given, settings
from hypothesis import strategies as st

from support.llm import SEEDS

pytestmark = pytest.mark.matrix("ascend950")

ROWS = st.lists(
    st.tuples(st.integers(1, 40), st.sampled_from([0.1, 0.5, 0.9])), min_size=1, max_size=3
)


def survivors(row, k, p, min_p=0.0):
    """The tokens that pass, likeliest first, with their probabilities."""
    ranked = sorted(enumerate(row), key=lambda pair: -pair[1])[:k]
    total, before, kept = sum(math.exp(logit) for _, logit in ranked), 0, {}
    for token, logit in ranked:
        if before < p and math.exp(logit - ranked[0][1]) >= min_p:
            kept[token] = math.exp(logit) / total
        before += math.exp(logit) / total
    return kept


def problem(rows, seed):
    torch.manual_seed(seed)
    k, p = zip(*rows, strict=True)
    return torch.randn(len(rows), 40).npu() * 2, torch.tensor(k).int().npu(), torch.tensor(p).npu()


def assert_keeps(filtered, row, kept):
    assert filtered.tolist() == [
        x if at in kept else -math.inf for at, x in enumerate(row.tolist())
    ]


@settings(max_examples=15)
@given(rows=ROWS, seed=SEEDS)
def test_top_k_top_p(rows, seed):
    logits, k, p = problem(rows, seed)
    for out, row, limits in zip(torch_npu.npu_top_k_top_p(logits, p, k), logits, rows, strict=True):
        assert_keeps(out, row, survivors(row.tolist(), *limits))


@settings(max_examples=15)
@given(rows=ROWS, min_p=st.sampled_from([0.0, 0.3]), seed=SEEDS)
def test_sampling_with_given_noise(rows, min_p, seed):
    logits, k, p = problem(rows, seed)
    noise = torch.empty(logits.shape).exponential_()
    options = {"q": noise.npu(), "is_need_logits": True, "min_ps": torch.full_like(p, min_p)}
    chosen, filtered = torch_npu.npu_top_k_top_p_sample(logits, k, p, **options)
    for at, row in enumerate(logits):
        kept = survivors(row.tolist(), *rows[at], min_p)
        assert_keeps(filtered[at], row, kept)
        races = [
            share / draw for share, draw in zip(kept.values(), noise[at].tolist(), strict=False)
        ]
        assert chosen[at].item() == list(kept)[races.index(max(races))]


def test_multinomial_sampling_follows_the_kept_probabilities():
    torch.manual_seed(0)
    logits, count = torch.tensor([0.1, 0.6, 0.02, 0.28]).log(), 600
    inputs = logits.repeat(count, 1), torch.full((count,), 2).int(), torch.ones(count)
    chosen, _ = torch_npu.npu_top_k_top_p_sample(
        *(x.npu() for x in inputs), post_sample="multiNomial"
    )
    shares = chosen.cpu().bincount(minlength=4) / count
    assert shares.tolist() == pytest.approx([0, 0.6 / 0.88, 0, 0.28 / 0.88], abs=0.06)
