"""PyTorch's OpInfo database, run on the NPU against the CPU: see docs/conformance.md."""

MODES = ("float32", "gradients", "float16", "bfloat16", "int64")
