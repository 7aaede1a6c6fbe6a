"""Random kernels: repeatable, rightly distributed, and apart from the CPU's generator."""

import math

import pytest
import torch
from torch import distributions
from torch.nn import functional as F

from support.aclop import jit_compile  # noqa: F401
from support.parity import leaf
from torch_ascend_ops import trace

COUNT = 20_000


def full(value):
    return torch.full((COUNT,), value, device="npu")


CONTINUOUS = {
    "uniform": (lambda: full(0.0).uniform_(-2, 3), distributions.Uniform(-2, 3)),
    "randn": (lambda: torch.randn(COUNT, device="npu"), distributions.Normal(0, 1)),
    "normal": (lambda: torch.normal(1, 2, (COUNT,), device="npu"), distributions.Normal(1, 2)),
    "normal_mean": (lambda: torch.normal(full(1.0), 2), distributions.Normal(1, 2)),
    "normal_std": (lambda: torch.normal(1, full(2.0)), distributions.Normal(1, 2)),
    "normal_both": (lambda: torch.normal(full(1.0), full(2.0)), distributions.Normal(1, 2)),
    "exponential": (lambda: full(0.0).exponential_(3), distributions.Exponential(3)),
    "rrelu": (lambda: F.rrelu(full(-1.0), 0.1, 0.3, True), distributions.Uniform(-0.3, -0.1)),
}
DISCRETE = {
    "randint": (lambda: torch.randint(1, 5, (COUNT,), device="npu"), [0, 0.25, 0.25, 0.25, 0.25]),
    "bernoulli": (lambda: full(0.0).bernoulli_(0.2), [0.8, 0.2]),
    "bernoulli_tensor": (lambda: full(0.7).bernoulli(), [0.3, 0.7]),
    "multinomial": (
        lambda: torch.tensor([1.0, 0, 3]).npu().multinomial(COUNT, True),
        [0.25, 0, 0.75],
    ),
    "dropout": (lambda: F.dropout(full(3.0), 0.25), [0.25, 0, 0, 0, 0.75]),
}
DRAWS = {name: draw for name, (draw, _) in (CONTINUOUS | DISCRETE).items()}
DRAWS["randperm"] = lambda: torch.randperm(COUNT, device="npu")
# Kolmogorov and Smirnov's bound, which a right sample passes 999 times in 1000.
TOLERANCE = 1.95 / math.sqrt(COUNT)


@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_distribution(name):
    draw, distribution = CONTINUOUS[name]
    quantiles = distribution.cdf(draw().cpu().sort().values)
    assert (quantiles - torch.linspace(0, 1, COUNT)).abs().max() < TOLERANCE


@pytest.mark.parametrize("name", DISCRETE)
def test_discrete_distribution(name):
    draw, expected = DISCRETE[name]
    shares = draw().cpu().round().long().bincount() / COUNT
    torch.testing.assert_close(shares, torch.tensor(expected), rtol=0, atol=TOLERANCE)


@pytest.mark.parametrize("name", DRAWS)
def test_the_seed_decides_and_the_cpu_generator_is_untouched(name):
    def twice(seed):
        torch.npu.manual_seed(seed)
        return DRAWS[name]().cpu(), DRAWS[name]().cpu()

    cpu_state = torch.get_rng_state()
    first, second = twice(7)
    torch.testing.assert_close(twice(7), (first, second), rtol=0, atol=0)
    assert not first.equal(second)
    assert not first.equal(twice(7 + 2**32)[0])
    assert torch.get_rng_state().equal(cpu_state)


def test_randperm_is_a_permutation():
    assert DRAWS["randperm"]().cpu().sort().values.equal(torch.arange(COUNT))


def test_a_view_is_filled_and_nothing_else():
    x = torch.zeros(8, 8, device="npu")
    x[:, ::2].uniform_(1, 2)
    assert x.cpu()[:, ::2].min() >= 1
    assert not x.cpu()[:, 1::2].any()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("shape", [(), (3, 43), (2, 64)])
def test_dropout_and_its_gradient_drop_the_same_elements(dtype, shape):
    x = (1 + torch.rand(shape)).to("npu", dtype).requires_grad_()
    y = F.dropout(x.t(), 0.5).t()
    y.backward(torch.ones_like(y))
    factor = 2 * (y.cpu() != 0).to(dtype)
    torch.testing.assert_close(y.cpu(), x.cpu() * factor)
    torch.testing.assert_close(x.grad.cpu(), factor)


@pytest.mark.matrix("ascend950", only=True)
def test_dropout_on_ascend950():
    x = leaf(4000)
    with trace() as calls:
        y = F.dropout(x.npu(), 0.25).cpu()
        y.sum().backward()
    torch.testing.assert_close(x.grad, (y != 0) / 0.75)
    assert abs(x.grad.mean() - 1) < 0.05
    assert "aclnnDropoutV3Grad" in {call.name for call in calls}


@pytest.mark.matrix("ascend950", only=True)
def test_random_fills_on_ascend950():
    with trace() as calls:
        assert abs(torch.empty(4000).npu().exponential_(2).mean() - 0.5) < 0.05
    assert "aclnnSimThreadExponential" in {call.name for call in calls}
    assert abs(torch.empty(4000, dtype=torch.uint8).npu().random_().float().mean() - 127.5) < 6


@pytest.mark.usefixtures("jit_compile")
def test_aclop_follows_the_seed():
    def draw(seed):
        torch.npu.manual_seed(seed)
        ones = torch.ones(4000).npu()
        draws = ones.clone().normal_(), ones.clone().uniform_(), (ones / 4).bernoulli()
        return torch.stack([*draws, F.dropout(ones, 0.25)]).cpu()

    first = draw(1)
    assert first.equal(draw(1))
    assert (first != draw(2)).any(1).all()
    torch.testing.assert_close(first.mean(1), torch.tensor([0, 0.5, 0.25, 1]), atol=0.06, rtol=0)
