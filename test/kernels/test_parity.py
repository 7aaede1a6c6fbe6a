"""The comparison that the kernels' tests rely on can fail."""

import pytest

from support.parity import assert_like_cpu, leaf


def test_a_small_gradient_does_not_pass_as_zeros():
    with pytest.raises(AssertionError, match="gradient of input 1"):
        assert_like_cpu(
            lambda x, y: x + 1e-6 * (y.detach() + 0 * y),
            leaf(8),
            leaf(8),
            reference=lambda x, y: x + 1e-6 * y,
        )
