"""What the indexing, shape and matrix kernels share."""

import torch

WIDE_UNSIGNED = frozenset({torch.uint16, torch.uint32, torch.uint64})
