"""ATB's linear operation."""

from torch import Tensor

from .. import Out, kernel


@kernel("LinearOperation", trial=False, has_cpp_entry=True)
def linear(x: Tensor, weight: Tensor, total: Tensor, out: Out) -> None:
    out.copy_((x.float().mT @ weight.float()).view(total.shape).add_(total))
