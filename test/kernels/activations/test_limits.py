"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch_npu

from support.limits import Cases, half

ON_310P = pytest.mark.matrix("ascend310p", only=True)
CASES = Cases()
case = CASES.add


case("aligned_halves", lambda n: torch_npu.npu_swiglu(half(4, n)), 64, 80, "80 bytes", ON_310P)
case(
    "tanh_only",
    lambda tanh: torch_npu.npu_geglu(half(4, 64), -1, tanh),
    1,
    0,
    "tanh formula",
    ON_310P,
)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
