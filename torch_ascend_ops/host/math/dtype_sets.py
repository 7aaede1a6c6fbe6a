"""Groups of dtypes that kernels compute alike. CANN's limits are in _limits/table.tsv."""

import torch

BOOL = frozenset({torch.bool})
INTEGERS = frozenset({torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64})
WIDE_UNSIGNED = frozenset({torch.uint16, torch.uint32, torch.uint64})
