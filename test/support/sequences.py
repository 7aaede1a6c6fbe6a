"""Batches of sequences, padded or packed, and dense attention over them."""

import itertools
import math
from typing import NamedTuple

import torch

PAGE = 16


class Batch(NamedTuple):
    """Tests make tensors [token, ...], with the sequences end to end. This lays them out."""

    queries: list
    keys: list
    layout: str = "TND"
    is_paged: bool = False

    @property
    def key_layout(self):
        return "PA_BSND" if self.is_paged else self.layout

    @property
    def table(self):
        count = 3 * len(self.keys)
        return torch.arange(count).flip(0).view(-1, 3).int() if self.is_paged else None

    def _padded(self, x, lengths, size):
        return torch.stack(
            [torch.cat([s, s.new_zeros(size - len(s), *s.shape[1:])]) for s in x.split(lengths)]
        )

    def query(self, x):
        return x if self.layout == "TND" else self._padded(x, self.queries, max(self.queries))

    def key(self, x):
        if self.is_paged:
            return self._padded(x, self.keys, 3 * PAGE).view(-1, PAGE, *x.shape[1:]).flip(0)
        return x if self.layout == "TND" else self._padded(x, self.keys, max(self.keys))

    def packed(self, y):
        if self.layout == "TND":
            return y
        return torch.cat([rows[:count] for rows, count in zip(y, self.queries, strict=True)])

    def lengths(self):
        pairs = (self.queries, self.layout), (self.keys, self.key_layout)
        return [list(itertools.accumulate(x)) if layout == "TND" else x for x, layout in pairs]

    def visible(self, causal):
        """[query, key], over all the tokens."""
        blocks = [torch.ones(q, k) for q, k in zip(self.queries, self.keys, strict=True)]
        return torch.block_diag(*[b.tril(b.shape[1] - len(b)) if causal else b for b in blocks]) > 0

    def position(self):
        return torch.cat([torch.arange(count) for count in self.keys])

    def picked(self, chosen, block_size=1):
        """[query, key head, key]"""
        return (chosen[..., None] == self.position() // block_size).any(-2)


def scores_of(query, key, seen, scale):
    """[query, head, key]. `seen` has one head, the key's heads, or the query's."""
    heads = query.shape[1]
    scores = torch.einsum("qhd,khd->qhk", query, key.repeat_interleave(heads // key.shape[1], 1))
    return (scores * scale).masked_fill(
        ~seen.repeat_interleave(heads // seen.shape[1], 1), -math.inf
    )


def attend(query, key, value, seen, scale):
    weights = scores_of(query, key, seen, scale).softmax(-1)
    shared = value.repeat_interleave(query.shape[1] // value.shape[1], 1)
    return torch.einsum("qhk,khd->qhd", weights, shared)
