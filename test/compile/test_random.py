"""Compiled code draws what eager code on the npu draws, also when it is recomputed or captured."""

import copy
import re

import pytest
import torch
import transformers as hf
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint, create_selective_checkpoint_contexts

from support import models
from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401
from torch_ascend_ops import trace
from torch_ascend_ops._compile import randomness

slow = pytest.mark.matrix("subprocess", only=True)
npu = torch.ops.npu
attend = functional.scaled_dot_product_attention
SHAPE = (1, 2, 16, 16)


@torch.library.custom_op("test_random::noise", mutates_args=())
def untagged_noise(x: torch.Tensor) -> torch.Tensor:
    return torch.rand_like(x)


untagged_noise.register_fake(torch.empty_like)


def fresh(x):
    return torch.empty_like(x.detach())


def chances(x):
    return x.detach().sigmoid()


# Each takes a tensor of SHAPE, and gives one that broadcasts to it.
QUICK = {
    "dropout": lambda x: functional.dropout(x, 0.3),
    "attention": lambda x: attend(x, x, x, dropout_p=0.5),
    "normal": lambda x: torch.normal(x.detach(), 1.0),
}
OTHERS = {
    "dropout_": lambda x: functional.dropout(x * 1, 0.3, inplace=True),
    "dropout of all": lambda x: functional.dropout(x, 1.0) + torch.rand_like(x),
    "dropout2d": lambda x: functional.dropout2d(x.view(1, 32, 4, 4), 0.5).view(SHAPE),
    "alpha_dropout": lambda x: functional.alpha_dropout(x, 0.3, True),
    "feature_alpha_dropout": lambda x: torch.feature_alpha_dropout(x[0].mT, 0.5, True),
    "native_dropout": lambda x: torch.native_dropout(x, 0.3, True)[0],
    "causal attention": lambda x: attend(x, x, x, dropout_p=0.5, is_causal=True),
    "biased attention": lambda x: attend(x, x, x, x.detach(), dropout_p=0.5),
    "rrelu": lambda x: functional.rrelu(x, training=True),
    "gumbel_softmax": lambda x: functional.gumbel_softmax(x),
    "rand": lambda x: torch.rand(SHAPE, device="npu"),
    "rand_like": torch.rand_like,
    "randn": lambda x: torch.randn(SHAPE, device="npu"),
    "randn_like": torch.randn_like,
    "randint": lambda x: torch.randint(9, SHAPE, device="npu"),
    "randint_like": lambda x: torch.randint_like(x, 2, 9),
    "randperm": lambda x: torch.randperm(16, device="npu"),
    "multinomial": lambda x: chances(x)[0, 0].multinomial(16, True),
    "multinomial without replacement": lambda x: chances(x)[0, 0].multinomial(16),
    "bernoulli": lambda x: torch.bernoulli(chances(x)),
    "bernoulli of a number": lambda x: torch.bernoulli(x.detach(), 0.5),
    "bernoulli_": lambda x: fresh(x).bernoulli_(0.5),
    "bernoulli_ of a tensor": lambda x: fresh(x).bernoulli_(chances(x)),
    "normal of numbers": lambda x: torch.normal(0.0, 1.0, SHAPE, device="npu"),
    "normal of a deviation": lambda x: torch.normal(0.0, chances(x)),
    "normal of tensors": lambda x: torch.normal(x.detach(), chances(x)),
    "normal_": lambda x: fresh(x).normal_(),
    "uniform_": lambda x: fresh(x).uniform_(),
    "random_": lambda x: fresh(x).random_(9),
    "exponential_": lambda x: fresh(x).exponential_(),
    "cauchy_": lambda x: fresh(x).cauchy_().tanh(),
    "geometric_": lambda x: fresh(x).geometric_(0.5),
    "log_normal_": lambda x: fresh(x).log_normal_(),
    "poisson": lambda x: torch.poisson(chances(x)),
    "binomial": lambda x: torch.binomial(torch.full_like(x, 9), chances(x)),
    "_standard_gamma": lambda x: torch._standard_gamma(chances(x)),
    "_sample_dirichlet": lambda x: torch._sample_dirichlet(chances(x)),
    "on the CPU": lambda x: torch.rand(SHAPE).to("npu"),
    "unused": lambda x: (functional.dropout(x * 2), torch.rand_like(x))[1],
    "unused attention": lambda x: (attend(x, x, x, dropout_p=0.5), torch.rand_like(x))[1],
    "a user's operator": lambda x: untagged_noise(x.detach()),
    "_npu_dropout": lambda x: npu._npu_dropout(x, 0.3)[0],
    "npu_sim_exponential_": lambda x: npu.npu_sim_exponential_(fresh(x)),
    **{
        name: lambda x, name=name: getattr(npu, name)(x, x, x, 2, "BNSD", keep_prob=0.5)[0]
        for name in ("npu_fusion_attention", "npu_fusion_attention_v2", "npu_fusion_attention_v3")
        if hasattr(npu, name)
    },
}
DRAWS = [
    *(pytest.param(draw, id=name) for name, draw in QUICK.items()),
    *(pytest.param(draw, id=name, marks=slow) for name, draw in OTHERS.items()),
]


def steps(function, count=4):
    """One call warms up, and the forward and backward graphs are captured in the next two."""
    torch.manual_seed(1)
    outcomes = []
    for _ in range(count):
        x, weight = (torch.randn(SHAPE).npu().requires_grad_() for _ in range(2))
        result = function(x, weight)
        gradients = torch.autograd.grad(result.sum(), (x, weight), materialize_grads=True)
        outcomes.append((result, gradients))
    # The generators too are left where eager mode leaves them.
    return outcomes, torch.rand(4, device="npu"), torch.rand(4)


@pytest.mark.filterwarnings("ignore:.*fall back to run on the CPU")
@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
@pytest.mark.parametrize("draw", DRAWS)
def test_each_draw_is_eagers(draw, mode):
    def block(x, weight):
        return (draw(x) * weight).sin()

    def program(x, weight):
        return checkpoint(block, x, weight, use_reentrant=False) + block(x, weight)

    assert_close(
        steps(compiled(program, mode=mode, fullgraph=False)), steps(program), rtol=1e-4, atol=1e-4
    )


def layer(x, weight):
    return functional.dropout(attend(x, x, weight, dropout_p=0.5), 0.3).sin() * weight


def checkpointed(function, **options):
    return lambda *inputs: checkpoint(function, *inputs, **{"use_reentrant": False, **options})


def thrice(function):
    return lambda x, weight: function(function(function(x, weight), weight), weight)


def keeps_products():
    return create_selective_checkpoint_contexts([torch.ops.aten.mul.Tensor])


# Each makes a program of `layer`, and has `prepare` compile a part of it.
NESTINGS = {
    "called thrice": lambda prepare: thrice(prepare(layer)),
    "inside an eager checkpoint": lambda prepare: checkpointed(prepare(layer)),
    "no dropout": lambda prepare: checkpointed(prepare(lambda x, weight: attend(x, x, weight))),
    "two checkpoints": lambda prepare: prepare(
        lambda x, weight: checkpointed(layer)(checkpointed(layer)(x, weight), weight)
    ),
    "nested checkpoints": lambda prepare: prepare(checkpointed(checkpointed(layer))),
    "selective": lambda prepare: prepare(checkpointed(layer, context_fn=keeps_products)),
    "bfloat16": lambda prepare: prepare(
        lambda x, weight: checkpointed(layer)(x.bfloat16(), weight.bfloat16())
    ),
    "no gradient": lambda prepare: prepare(
        lambda x, weight: checkpointed(layer)(x.detach(), x.detach()) + weight
    ),
}


@pytest.mark.matrix("subprocess", "ascend950", "queue1", only=True)
@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_captured_and_uncaptured_passes_mix(nest):
    function = nest(lambda part: compiled(part, mode="reduce-overhead"))
    assert_close(steps(function, 5), steps(nest(lambda part: part), 5))


def test_a_graph_that_runs_eagerly_recomputes_the_same_mask():
    def program(x, weight):
        y = checkpoint(lambda w: functional.dropout(w) * x, weight, use_reentrant=False)
        return y.as_strided((4,), (3,))

    with report() as log:
        assert_close(steps(compiled(program), 2), steps(program, 2))
    assert "runs eagerly" in log.text


def test_a_checkpoint_keeps_only_a_dropouts_mask():
    def block(x):
        return functional.dropout(x.sin()).sin()

    def program(x):
        return checkpoint(block, x, use_reentrant=False)

    function, x = compiled(program), torch.randn(SHAPE).npu().requires_grad_()
    # An older torch frees what was saved along with the result.
    result = function(x)
    saved = result.grad_fn.saved_tensors
    assert [each.dtype for each in saved] == [torch.float32, torch.uint8]
    with trace() as ours:
        function(x)
    with trace() as eagers:
        program(x)
    assert [call.name for call in ours] == [call.name for call in eagers]


def half(function):
    return lambda x: function(x.detach().half()).float()


def sample(x):
    k, p = x.new_full([16], 8, dtype=torch.int32), x.new_ones(16)
    return npu.npu_top_k_top_p_sample(x[0, 0], k, p, post_sample="multiNomial")[0]


# Most of these keep a state of their own, which no seed rewinds. So eager mode is no oracle.
UNSEEDED = {
    "npu_dropout_with_add_softmax": half(
        lambda x: npu.npu_dropout_with_add_softmax(x, x, 1, 0.5, -1)[2]
    ),
    "npu_fused_attention_score": half(
        lambda x: npu.npu_fused_attention_score(x, x, x, x, 1, 0.5).view(SHAPE)
    ),
    "npu_fused_attention_score_fwd": half(
        lambda x: npu.npu_fused_attention_score_fwd(x, x, x, x, 1, 0.5)[0].view(SHAPE)
    ),
    "npu_top_k_top_p_sample": half(sample),
}


@slow
@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
@pytest.mark.parametrize("draw", UNSEEDED.values(), ids=UNSEEDED)
def test_each_gradient_is_for_its_own_draw(draw, mode):
    def program(x, weight):
        return checkpoint(lambda x, weight: draw(x) * weight, x, weight, use_reentrant=False)

    function, x = compiled(program, mode=mode, fullgraph=False), torch.randn(SHAPE).npu()
    results = set()
    for _ in range(4):
        weight = torch.ones(SHAPE).npu().requires_grad_()
        result = function(x, weight)
        result.sum().backward()
        assert_close(weight.grad, result)
        results.add(tuple(result.view(-1).tolist()))
    assert len(results) == 4


def test_no_random_operator_of_torch_npus_is_overlooked():
    """One that may draw, by its schema, is one that the backend takes as random."""
    names = [n for n in torch._C._dispatch_get_all_op_names() if n.startswith("npu::")]
    schemas = [torch._library.utils.lookup_op(name) for name in names]
    suspects = [
        each
        for each in schemas
        if re.search(r"Generator|\b(seed|keep_prob|dropout|dropout_prob)\b", str(each._schema))
        and not re.search("grad|backward|workspace", each.name())
    ]
    assert len(suspects) > 10
    graph = torch.fx.Graph()
    nodes = [graph.call_function(each, (), {"keep_prob": 0.5}) for each in suspects]
    assert [node.target for node in nodes if not randomness.draws(node)] == []


def encoder_layer():
    return nn.TransformerEncoderLayer(16, 2, 32), torch.randn(4, 2, 16)


def gpt2(checkpoints=False):
    model = hf.AutoModelForCausalLM.from_config(hf.GPT2Config(**models.SMALL, use_cache=False))
    if checkpoints:
        model.gradient_checkpointing_enable({"use_reentrant": False})
    return model, models.text()["input_ids"]


def bert():
    return hf.BertForMaskedLM(hf.BertConfig(**models.SMALL)), models.text()["input_ids"]


@pytest.mark.parametrize(
    "make",
    [
        encoder_layer,
        pytest.param(gpt2, marks=slow),
        pytest.param(lambda: gpt2(checkpoints=True), marks=slow, id="checkpointed gpt2"),
        pytest.param(bert, marks=slow),
    ],
)
def test_a_model_with_dropout_trains_under_capture(make):
    def train(model, forward):
        torch.manual_seed(2)
        optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.1), []
        for _ in range(6):
            optimizer.zero_grad()
            result = forward(batch.npu())
            losses.append(getattr(result, "logits", result).sin().mean())
            losses[-1].backward()
            optimizer.step()
        return losses, model.state_dict()

    model, batch = make()
    twin = copy.deepcopy(model.npu().train())
    with report() as log:
        actual = train(twin, compiled(twin, mode="reduce-overhead"))
    assert "the forward graph: is captured" in log.text
    assert "the backward graph: is captured" in log.text
    assert_close(actual, train(model, model), rtol=1e-4, atol=1e-4)
