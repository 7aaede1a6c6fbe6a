"""Gives a product of complex tensors its right value, where its refusal is only a finding.

`x.conj()` only sets a flag, which torch leaves to a product's kernel. CANN refuses complex products,
so torch_npu does not pass that flag on, and it launches `vdot` as `dot`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from ..._common.torch_internals import hidden_from_dynamo
from ..._dispatcher.replacement import quietly, replaced_kernel
from ..._patches import catalog

_Key = torch._C.DispatchKey


@hidden_from_dynamo
def _resolving(operator: Any, keys: Any, *args: Any, **kwargs: Any) -> Tensor:
    if not keys.has(_Key.PrivateUse1):
        return operator.redispatch(keys.remove(_Key.Conjugate), *args, **kwargs)
    plain_args, plain_kwargs = tree_map_only(Tensor, Tensor.resolve_conj, (args, kwargs))
    result = operator(*plain_args, **plain_kwargs)
    written = kwargs.get("out", args[0]) if operator._schema.is_mutable else result
    if written is not result:
        # torch_npu's copy ignores the flag of its destination too.
        written.conj().copy_(result.conj())
    return written


@hidden_from_dynamo
def _vdot(kernel: Callable[..., Tensor], self: Tensor, other: Tensor, **out: Tensor) -> Tensor:
    return kernel(self.conj().resolve_conj(), other, **out)


@functools.cache
def install() -> torch.library.Library:
    """The cache keeps the library, and so its kernels, alive."""
    library = torch.library.Library("aten", "FRAGMENT")
    register = functools.partial(library.impl, allow_override=True)
    with quietly():
        for target in catalog.CONJUGATES.targets:
            operator = getattr(*catalog.CONJUGATES.find(target))
            register(
                operator, functools.partial(_resolving, operator), "Conjugate", with_keyset=True
            )
        for name in ("vdot", "vdot.out"):
            kernel = replaced_kernel(f"aten::{name}")
            register(name, functools.partial(_vdot, kernel), "PrivateUse1")
    return library
