"""ATB's RMS normalisation, whose result is int8."""

from torch import Tensor

from ...math.norms import rms_norm
from ...math.quantization import static_int8
from .. import kernel


@kernel("RmsNormOperation", trial=False, has_cpp_entry=True)
def quantised_rms_norm(
    x: Tensor, gamma: Tensor, beta: Tensor, scale: Tensor, offset: Tensor, epsilon: float
) -> Tensor:
    return static_int8(rms_norm(x, gamma.flatten(), epsilon)[0] + beta.flatten(), scale, offset)
