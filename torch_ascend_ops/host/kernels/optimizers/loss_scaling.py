"""What GradScaler calls in mixed-precision training."""

import torch
from torch import Tensor

from .. import Out, OutList, aclop, kernel, store


@kernel(broadcasts=True)
def aclnnForeachNonFiniteCheckAndUnscale(
    grads: OutList, found_inf: Out, inverse_scale: Tensor
) -> None:
    torch._amp_foreach_non_finite_check_and_unscale_(grads, found_inf, inverse_scale)


@kernel()
def aclnnAmpUpdateScale(
    scale: Tensor,
    growth_tracker: Tensor,
    found_inf: Tensor,
    growth_factor: float,
    backoff_factor: float,
    growth_interval: int,
    new_scale: Out,
    new_growth_tracker: Out,
) -> None:
    store(new_scale, scale)
    store(new_growth_tracker, growth_tracker)
    torch._amp_update_scale_(
        new_scale, new_growth_tracker, found_inf, growth_factor, backoff_factor, growth_interval
    )


aclop("NPUAllocFloatStatus")(lambda: torch.zeros(8))
