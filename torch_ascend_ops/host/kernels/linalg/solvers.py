"""Decompositions, solvers, distances and the short-time Fourier transform.

torch_npu builds its FFTs from matrix products, and sends most other linear algebra to the CPU.
"""

import math

import torch
from torch import Tensor

from .. import Float32, Out, aclop, aten, kernel, store, wide

_QR_MODES = {0: "reduced", 1: "complete", 2: "r"}


@kernel()
def aclnnTrace(self: Tensor, out: Out) -> None:
    # `t` refuses a batch of matrices, which `diagonal` would take.
    store(out, self.t().diagonal().sum(dtype=out.dtype))


@kernel()
def aclnnLinalgCross(self: Tensor, other: Tensor, dim: int) -> Tensor:
    return torch.linalg.cross(self, other, dim=dim)


@kernel()
def aclnnInverse(self: Tensor) -> Tensor:
    return torch.linalg.inv(wide(self))


@kernel()
def aclnnLinalgCholesky(self: Tensor, upper: bool) -> Tensor:
    return torch.linalg.cholesky(wide(self), upper=upper)


@kernel()
def aclnnLinalgQr(self: Tensor, mode: int) -> tuple[Tensor, Tensor]:
    return torch.linalg.qr(wide(self), _QR_MODES[mode])


@kernel()
def aclnnSlogdet(self: Tensor) -> tuple[Tensor, Tensor]:
    return torch.linalg.slogdet(self)


@kernel()
def aclnnSvd(
    self: Tensor, full_matrices: bool, compute_uv: bool
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    if not compute_uv:
        return torch.linalg.svdvals(self), None, None
    u, sigma, vh = torch.linalg.svd(self, full_matrices)
    # torch_npu passes Vh's transpose, and conjugates nothing.
    return sigma, u, vh.mT


@kernel()
def aclnnTriangularSolve(
    self: Tensor, matrix: Tensor, upper: bool, transpose: bool, unitriangular: bool
) -> tuple[Tensor, Tensor]:
    system, is_upper = (matrix.mT, not upper) if transpose else (matrix, upper)
    solution = torch.linalg.solve_triangular(
        system, self, upper=is_upper, unitriangular=unitriangular
    )
    return solution, matrix.expand(*solution.shape[:-2], *matrix.shape[-2:])


@kernel()
def aclnnCdist(x1: Tensor, x2: Tensor, p: Float32, compute_mode: int) -> Tensor:
    return aten._cdist_forward(wide(x1), wide(x2), p, compute_mode)


@kernel()
def aclnnCdistBackward(
    grad: Tensor, x1: Tensor, x2: Tensor, distances: Tensor, p: Float32
) -> Tensor:
    grad, x1, x2, distances = (wide(x).contiguous() for x in (grad, x1, x2, distances))
    if p not in (-1, math.inf):
        return aten._cdist_backward(grad, x1, x2, p, distances)
    # Huawei's tests expect this where torch looks for equality. A distance rounded up still misses.
    steps = x1.unsqueeze(-2) - x2.unsqueeze(-3)
    is_longest = steps.abs() >= distances.unsqueeze(-1)
    return (grad.unsqueeze(-1) * steps.sign() * is_longest).sum(-2)


@aclop("CdistGrad", writes=True)
def cdist_grad(
    grad: Tensor, x1: Tensor, x2: Tensor, distances: Tensor, out: Tensor, *, p: float
) -> None:
    """Every input comes broadcast to [..., rows of x1, rows of x2, features]."""
    if not x1.numel():
        out.zero_()
        return
    gradient = aclnnCdistBackward(
        grad[..., 0], x1[..., 0, :], x2[..., 0, :, :], distances[..., 0], p
    )
    store(out, gradient.sum_to_size(out.shape))


@kernel()
def aclnnPdist(self: Tensor, p: Float32) -> Tensor:
    return torch.pdist(wide(self), p)


@kernel()
def aclStft(
    self: Tensor,
    window: Tensor | None,
    out: Out,
    n_fft: int,
    hop_length: int,
    win_length: int,
    normalized: bool,
    onesided: bool,
    return_complex: bool,
) -> None:
    window = self.new_ones(win_length) if window is None else window
    spectrum = aten.stft.default(
        self, n_fft, hop_length, win_length, window, normalized, onesided, True
    )
    store(out, spectrum if return_complex else torch.view_as_real(spectrum))
