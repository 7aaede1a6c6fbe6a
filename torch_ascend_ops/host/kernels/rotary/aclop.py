"""aclop's rotary embedding, which pairs the halves of a head."""

from torch import Tensor

from ...math.autograd import gradients
from ...math.rope import rotate
from .. import aclop

aclop("RotaryMul")(rotate)


@aclop("RotaryMulGrad", outputs=3)
def _rotary_grad(*tensors: Tensor, need_backward: bool) -> tuple[Tensor, ...]:
    dx, d_cos, d_sin = gradients(rotate, tensors[3], *tensors[:3])
    return dx, d_cos * need_backward, d_sin * need_backward
