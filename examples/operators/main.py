"""Loads ops.yaml, and property-tests each of its operators against references.py."""

import runpy
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

import torch_ascend_ops
from torch_ascend_ops.testing import check_operator

HERE = Path(__file__).parent

# Each operator, with what the kit cannot learn from its entry.
OPERATORS: dict[str, dict[str, Any]] = {
    "rms_norm": {},
    "rms_norm_grad": {},
    "swiglu": {},
    "swiglu_grad": {},
    "foreach_lerp": {},
    "aminmax": {},
    # The order of equal values is left open, and special values would be equal.
    "topk": {"special_values": False, "arguments": {"k": lambda _: st.integers(1, 2)}},
    "layer_norm": {},
    "gelu_mul": {},
    "cumsum": {},
    "leaky_relu_": {},
    "lerp.out": {},
}


def load() -> Any:
    runpy.run_path(str(HERE / "references.py"))
    return torch_ascend_ops.load_ops(HERE / "ops.yaml")


if __name__ == "__main__":
    load()
    for name, options in OPERATORS.items():
        check_operator(f"example::{name}", max_examples=40, **options)
        print(f"{name}: ok")
