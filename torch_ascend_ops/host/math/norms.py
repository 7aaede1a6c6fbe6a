"""RMS normalisation, which many fused kernels have as a step."""

from torch import Tensor

from .precision import wide


def last_dims(gamma: Tensor) -> list[int]:
    return list(range(-gamma.dim(), 0))


def reciprocal_rms(
    x: Tensor, eps: float, dims: int | list[int] = -1, *, refines: bool = False
) -> Tensor:
    """What CANN calls `rstd`. It keeps `dims`.

    Ascend950 `refines` the root until it is rounded correctly, which torch's in float32 is not.
    """
    mean = wide(x).square().mean(dims, keepdim=True).add_(eps)
    return mean.double().rsqrt_().to(mean.dtype) if refines else mean.rsqrt_()


def rms_norm(
    x: Tensor, gamma: Tensor, eps: float, dims: int | list[int] = -1, *, refines: bool = False
) -> tuple[Tensor, Tensor]:
    """The result and `rstd`, in float32."""
    x = wide(x)
    rstd = reciprocal_rms(x, eps, dims, refines=refines)
    return (x * rstd).mul_(gamma), rstd


def rms_norm_backward(
    grad: Tensor, x: Tensor, rstd: Tensor, gamma: Tensor
) -> tuple[Tensor, Tensor]:
    """The gradients of x and of gamma."""
    normalised, scaled = x * rstd, wide(grad) * gamma
    projection = (scaled * normalised).mean(last_dims(gamma), keepdim=True)
    return (scaled - normalised * projection) * rstd, (grad * normalised).sum_to_size(gamma.shape)
