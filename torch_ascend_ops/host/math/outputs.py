"""Writes a result into the output that the caller allocated."""

from torch import Tensor


def store(out: Tensor, value: Tensor) -> None:
    """Write a result, converting its dtype. CANN takes any two one-element shapes as equal."""
    if out.shape != value.shape:
        if out.numel() != value.numel() or out.numel() > 1:
            raise ValueError(f"the output has shape {list(out.shape)}, not {list(value.shape)}")
        value = value.reshape(out.shape)
    out.copy_(value)


def store_resized(out: Tensor, value: Tensor) -> None:
    """Write a result whose shape depends on the data. The caller reads it with aclGetViewShape."""
    if value.numel() > out.numel():
        raise ValueError(f"the output has room for {out.numel()} elements, not {value.numel()}")
    out.resize_(value.shape).copy_(value)


def put(out: Tensor, value: Tensor) -> None:
    """CANN infers an aclop output's shape itself, so torch_npu may give any of the right size."""
    store(out, value.reshape(out.shape) if value.numel() == out.numel() else value)
