"""Each limit, with a call just inside it and one just outside."""

import pytest
import torch

from support.limits import Cases, ones

CASES = Cases()
case = CASES.add


case(
    "empty_product",
    lambda n: torch.baddbmm(ones(n, 1), ones(2, 0, 3), ones(2, 3, 4)),
    0,
    1,
    "product is empty",
)
case(
    "repeated_input",
    lambda a: torch.addmv(ones(1), ones(2, 3), ones(3), alpha=a),
    1,
    0,
    "with alpha 0",
)


@pytest.mark.parametrize("each", CASES)
def test_limit(each):
    each.check()
