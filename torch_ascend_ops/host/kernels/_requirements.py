"""Checks of shapes, for kernels whose arithmetic would broadcast a wrong one."""

from torch import Tensor


def require_shape(name: str, tensor: Tensor | None, *shape: int) -> None:
    if tensor is not None and tensor.shape != shape:
        raise ValueError(f"{name} has shape {list(tensor.shape)}, not {list(shape)}")
