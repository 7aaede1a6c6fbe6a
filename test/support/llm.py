"""Plain float64 formulas for attention, rope and paged caches, with no code of the runtime's."""

import itertools

import torch
from hypothesis import strategies as st

HALVES = st.sampled_from([torch.float16, torch.bfloat16])
SEEDS = st.integers(0, 2**16)


def assert_codes(ours, exact):
    """int8 codes are the nearest to `exact`, but for float32's error at a tie."""
    assert ours.dtype == torch.int8
    assert (ours.cpu() - exact.clamp(-128, 127)).abs().max() <= 0.501


def totals(lengths):
    return list(itertools.accumulate(lengths))


def triangle():
    return torch.ones(2048, 2048, dtype=torch.bool).triu(1).npu()


def causal(rows, columns):
    return torch.arange(columns) <= torch.arange(rows)[:, None] + columns - rows


def attend(q, k, v, scale, visible=None, bias=0, sink=None):
    """One sequence as [token, head, dim]. Returns the result and the log-sum-exp [token, head]."""
    k, v = (x.double().repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = torch.einsum("rhd,chd->hrc", q.double(), k) * scale + bias
    if visible is not None:
        scores = scores.masked_fill(~visible, -torch.inf)
    if sink is not None:
        scores = torch.cat([scores, sink.double().view(-1, 1, 1).expand(-1, len(q), 1)], -1)
    weights = scores.softmax(-1)[..., : len(k)].nan_to_num()
    return torch.einsum("hrc,chd->rhd", weights, v), scores.logsumexp(-1).T


def laid_out(sequences, layout):
    """Sequences [token, head, dim], packed or padded with zeros."""
    if "T" in layout:
        return torch.einsum(f"TND->{layout}", torch.cat(sequences)).contiguous()
    padded = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True)
    if "H" in layout:
        return torch.einsum(f"BSH->{layout}", padded.flatten(2)).contiguous()
    return torch.einsum(f"BSND->{layout}", padded).contiguous()


def block_table(lengths, block_size):
    """Shuffled blocks with one to spare. Entries that are not in use name no block."""
    counts = [-(-length // block_size) for length in lengths]
    blocks = torch.randperm(sum(counts) + 1, dtype=torch.int32)[1:].split(counts)
    return torch.nn.utils.rnn.pad_sequence(blocks, batch_first=True, padding_value=-1)


def paged(sequences, table, block_size):
    """A cache [block, slot, ...] that holds the sequences, with large values in its free slots."""
    shape = (int((table >= 0).sum()) + 1, block_size, *sequences[0].shape[1:])
    cache = torch.full(shape, 99, dtype=sequences[0].dtype)
    for blocks, sequence in zip(table.tolist(), sequences, strict=True):
        for block, part in zip(blocks, sequence.split(block_size), strict=False):
            cache[block, : len(part)] = part
    return cache


def as_nz(cache):
    """[block, slot, head, dim] as [block, run, slot, 32 bytes]."""
    runs = cache.flatten(2).unflatten(2, (-1, 32 // cache.element_size()))
    return runs.transpose(1, 2).contiguous()


def rope(x, cos, sin, mode="half"):
    x, size = x.double(), x.shape[-1]
    if mode == "interleave-half":
        x, mode = torch.cat([x[..., ::2], x[..., 1::2]], -1), "half"
    reach = {"half": size // 2, "quarter": size // 4, "interleave": 1}[mode]
    at = torch.arange(size)
    is_first = at // reach % 2 == 0
    partners = x[..., torch.where(is_first, at + reach, at - reach)]
    return x * cos.double() + torch.where(is_first, -partners, partners) * sin.double()


def rms_norm(x, gamma, epsilon=1e-6):
    x = x.double()
    return x / (x.square().mean(-1, keepdim=True) + epsilon).sqrt() * gamma.double()
