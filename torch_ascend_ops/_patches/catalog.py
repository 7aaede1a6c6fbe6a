"""The registry of patches. Code changes another library only through an entry of this file."""

from __future__ import annotations

from .patch import Patch, Scope

STOCK_METHODS = Patch(
    Scope.ANY,
    tuple(
        f"torch:Tensor._stock_new_{kind}"
        for kind in ("empty", "empty_strided", "full", "ones", "tensor", "zeros")
    ),
    "Second names for torch's own Tensor.new_* methods. Our code calls these, since a program "
    "may wrap the first.",
    adds=True,
)
PRECISION_SETTERS = Patch(
    Scope.HOST,
    ("torch._C:_set_float32_matmul_precision", "torch._C:_set_fp32_precision_setter"),
    "A reduced float32 precision of the CPU must not reach the host kernels. We note each change, "
    "since asking at each launch would be slow.",
)
