"""The groups in which CANN's documents list dtypes. Combine them with `|` and `-`."""

import torch

BOOL = frozenset({torch.bool})
# What most AI-core kernels compute in.
FLOATS = frozenset({torch.float16, torch.bfloat16, torch.float32})
DOUBLE = frozenset({torch.float64})
INDICES = frozenset({torch.int32, torch.int64})
INTEGERS = INDICES | {torch.int8, torch.uint8, torch.int16}
WIDE_UNSIGNED = frozenset({torch.uint16, torch.uint32, torch.uint64})
COMPLEX = frozenset({torch.complex64, torch.complex128})
REALS = FLOATS | DOUBLE | INTEGERS
ALL = REALS | BOOL | COMPLEX
