"""npu_scatter_list, against plain assignments."""

import pytest
import torch_npu

from support.exact import assert_like_formula, ints, random


@pytest.mark.parametrize("places", [[1, 0, 3], [[1, 2], [0, 2], [4, 1]]])
def test_scatter_list(places):
    def formula(targets, places, updates, mask):
        for index in (0, 2):
            start, length = places[index] if places.dim() == 2 else (places[index], 2)
            targets[index][:, start : start + length] = updates[index, :, :length]
        return targets

    inputs = list(random(3, 2, 5, 4)), ints(places), random(3, 2, 2, 4), ints([1, 0, 1]).byte()
    assert_like_formula(torch_npu.npu_scatter_list, formula, *inputs)
