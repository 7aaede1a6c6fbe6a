"""ATB's rotary embedding of a query and a key."""

from ...._cann.operators.rotary.atb import AtbRotary
from ...math.rope import rotate
from .. import kernel


@kernel(trial=False, has_cpp_entry=True)
def rope(call: AtbRotary) -> None:
    for x, out in zip(call.heads, (call.query_out, call.key_out), strict=True):
        out.copy_(rotate(x, call.cos[:, None], call.sin[:, None], call.pairing).view(out.shape))
