"""Each limit, with a call just inside it and one just outside."""

from functools import partial

import pytest
import torch_npu

from support.limits import Cases, ones

ON_950 = pytest.mark.matrix("ascend950", only=True)
CASES = Cases()
case = CASES.add


def sinkhorn(streams=4, iterations=1):
    torch_npu.npu_mhc_sinkhorn(ones(2, streams, streams), num_iters=iterations)


case("stream_count", sinkhorn, 4, 5, "4 or 6 or 8", ON_950)
case("iteration_count", partial(sinkhorn, 4), 100, 101, "from 1 to 100", ON_950)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
