"""aclop kernels for decompositions, solvers and distances."""

import math

import torch
from torch import Tensor

from .. import aclop, aclop_table

aclop_table(
    {
        "Cdist": lambda x, y, p: (x - y).norm(math.inf if p == -1 else p, dim=-1),
        "Cross": torch.linalg.cross,
        "MatrixInverse": lambda x, adjoint: torch.inverse(x.mH if adjoint else x),
        "Pdist": lambda x, p: torch.pdist(x, math.inf if p == -1 else p),
        "Trace": torch.trace,
    }
)
aclop_table(
    {
        "LogMatrixDeterminant": torch.slogdet,
        "Qr": lambda x, full_matrices: torch.linalg.qr(
            x, "complete" if full_matrices else "reduced"
        ),
    },
    outputs=2,
)


@aclop("MatrixTriangularSolve")
def _solve_triangular(matrix: Tensor, right: Tensor, lower: bool, adjoint: bool) -> Tensor:
    matrix = matrix.mH if adjoint else matrix
    return torch.linalg.solve_triangular(matrix, right, upper=lower == adjoint)


@aclop("Svd", outputs=3)
def _svd(x: Tensor, compute_uv: bool, full_matrices: bool) -> tuple[Tensor | None, ...]:
    u, s, vh = torch.linalg.svd(x, full_matrices)
    return (s, u, vh.mH) if compute_uv else (s, None, None)
