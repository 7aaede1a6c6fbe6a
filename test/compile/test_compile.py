"""The "ascend" backend as a user meets it: models, dynamic shapes, and users' own operators."""

import copy

import pytest
import torch
import torchvision
import transformers
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

import torch_ascend_ops
from support import ours, run_python
from support.compiling import _frees_plans, assert_close, compiled, report  # noqa: F401
from support.npu import on_npu

FILL = "aclnnInplaceMaskedFillScalar"


def losses(model, parameters, loss, steps=3):
    optimizer, history = torch.optim.SGD(parameters, lr=0.01), []
    for _ in range(steps):
        optimizer.zero_grad()
        history.append(loss(model))
        history[-1].backward()
        optimizer.step()
    return torch.stack(history).detach()


def assert_trains_as_eager(model, loss):
    eager, twin = model.to("npu"), copy.deepcopy(model).to("npu")
    expected = losses(eager, eager.parameters(), loss)
    assert expected[-1] < expected[0]
    assert_close(losses(compiled(twin), twin.parameters(), loss), expected, rtol=1e-3, atol=1e-4)
    assert_close(twin.state_dict(), eager.state_dict(), rtol=1e-3, atol=1e-3)


def test_resnet18_trains():
    images, labels = on_npu([torch.randn(8, 3, 32, 32), torch.randint(10, (8,))])
    model = torchvision.models.resnet18(num_classes=10)
    assert_trains_as_eager(model, lambda model: functional.cross_entropy(model(images), labels))


def test_gpt2_trains():
    dropouts = {f"{name}_pdrop": 0.0 for name in ("resid", "embd", "attn")}
    config = transformers.GPT2Config(
        vocab_size=50, n_embd=16, n_layer=2, n_head=4, bos_token_id=0, eos_token_id=0, **dropouts
    )
    tokens = on_npu(torch.randint(50, (2, 9)))
    model = transformers.GPT2LMHeadModel(config)
    # Left unset, it logs a warning, which ends the graph.
    model.loss_type = "ForCausalLM"
    assert_trains_as_eager(model, lambda model: model(tokens, labels=tokens).loss)


def attend(x, mask):
    scores = (x @ x.mT / 4).masked_fill(mask, -torch.inf)
    return (scores.softmax(-1) @ x).transpose(1, 2).sin().transpose(1, 2).reshape(len(x), -1)


def with_gradient(function, x, *others):
    x = x.detach().requires_grad_()
    result = function(x, *others)
    return result, torch.autograd.grad(result.square().sum(), x)[0]


def causal(size=5):
    return torch.ones(size, size, dtype=torch.bool).triu(1)


def test_a_new_batch_size_needs_no_recompilation():
    function = compiled(attend, dynamic=True)
    # More sizes than a call site records.
    for index, batch in enumerate([*range(7, 19), 7, 7]):
        x = torch.randn(batch, 5, 3)
        once = torch._dynamo.config.patch(error_on_recompile=index > 0)
        with once, torch_ascend_ops.trace() as calls:
            actual = with_gradient(function, *on_npu([x, causal()]))
        assert_close(actual, with_gradient(attend, x, causal()))
        assert ours(calls) == [FILL, FILL]


def test_autocast():
    function, inputs = compiled(attend), on_npu([torch.randn(2, 5, 3), causal()])

    def mixed(function):
        return with_gradient(torch.autocast("npu", torch.bfloat16)(function), *inputs)

    assert mixed(function)[0].dtype is torch.bfloat16
    assert_close(mixed(function), mixed(attend), rtol=2e-2, atol=2e-2)


def test_checkpoints_and_branches():
    def program(x, mask):
        y = checkpoint(attend, x, mask, use_reentrant=False).view(x.shape)
        fills = (lambda y: (y * 2).masked_fill(y > 0, 3), lambda y: y.masked_fill(y < 0, 1))
        return torch.cond(x.sum() > 0, *fills, (y,))

    function = compiled(program)
    for shift in (1, -1):
        x = torch.randn(2, 5, 3) + shift
        y = attend(x, causal()).view(x.shape)
        expected = (y * 2).masked_fill(y > 0, 3) if shift > 0 else y.masked_fill(y < 0, 1)
        inputs = on_npu([x.requires_grad_(), causal()])
        assert_close(function(*inputs), expected)


def test_cpu_and_npu_tensors_in_one_graph():
    def program(x, mask, value, device):
        y = (x * 2).masked_fill(mask, 1).to(device)
        return (y + 1).masked_fill(mask.to(device), value).cpu() * x

    function, mask = compiled(program), causal()
    for value in torch.randn(3):
        x = torch.randn(5, 5)
        assert_close(
            *(with_gradient(f, x, mask, value, d) for f, d in [(function, "npu"), (program, "cpu")])
        )


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int16, torch.bool], ids=str)
def test_dtypes_that_the_kernel_refuses_or_may_alias(dtype):
    def program(x, mask):
        return x.masked_fill_(mask, 1).masked_fill(~mask, 0)

    function = compiled(program)
    for _ in range(3):
        x = torch.randint(2, (5, 5)).to(dtype)
        inputs = on_npu([x, causal()])
        assert_close((function(*inputs), inputs[0]), (program(x, causal()), x))


def test_errors_are_eagers():
    x, mask = on_npu([torch.zeros(3).half(), torch.ones(2, 3).bool()])
    with pytest.raises(RuntimeError, match=r"shape|broadcast"):
        compiled(lambda x, mask: x.masked_fill_(mask, 1))(x, mask)
    function = compiled(lambda x, mask: (x * 2).masked_fill(mask[0], -1e9))
    for _ in range(2):
        with pytest.raises(RuntimeError, match="overflow"):
            function(x, mask)


def test_unregistered_holds_whenever_the_function_was_compiled():
    def program(x, mask):
        return (x * 2).masked_fill(mask, 1), x.masked_fill(mask, 2)

    x = torch.randn(5, 5)

    def launches(function):
        with torch_ascend_ops.trace() as calls:
            assert_close(function(*on_npu([x, causal()])), program(x, causal()))
        return ours(calls)

    function = compiled(program)
    assert [launches(function) for _ in range(3)] == [[FILL, FILL]] * 3
    with torch_ascend_ops.unregistered():
        assert launches(function) == []
    assert launches(function) == [FILL, FILL]
    with torch_ascend_ops.unregistered(), report() as log:
        assert launches(compiled(program)) == []
    assert "overrides are off" in log.text


def test_with_the_overrides_off_torch_npu_fills_and_the_log_says_why():
    code = """
        import torch, torch_ascend_ops
        function = torch.compile(lambda x: (x * 2).masked_fill(x > 1, 0), backend="ascend")
        with torch_ascend_ops.trace() as calls:
            print(function(torch.arange(3).npu()).tolist(), {call.origin for call in calls})
    """
    result = run_python(code, TORCH_ASCEND_OPS_OVERRIDES=0, TORCH_LOGS="torch_ascend_ops")
    assert result.stdout == "[0, 2, 0] {'torch_npu'}\n"
    assert "declined masked_fill: this package's overrides are off" in result.stderr


def test_reduce_compiles_whole():
    function = compiled(lambda image: torch_ascend_ops.reduce(image, "width", "max"))
    for _ in range(3):
        image = torch.rand(8, 9)
        assert_close(function(image.npu()).flatten(), image.amax(1))


OPERATORS = """
version: 1
namespace: compiled_test
operators:
  - func: rms_norm(Tensor x, Tensor gamma, float epsilon=1e-6) -> (Tensor y, Tensor rstd)
    kernel: >
      aclnnRmsNorm(const aclTensor *x, const aclTensor *gamma, double epsilon,
      const aclTensor *yOut, const aclTensor *rstdOut)
    shapes: {x: [..., D], gamma: [D], rstd: [..., 1]}
    backward: {call: rms_norm_grad, args: [grad_y, x, rstd, gamma], gives: [x, gamma]}
  - func: rms_norm_grad(Tensor dy, Tensor x, Tensor rstd, Tensor gamma) -> (Tensor dx, Tensor dgamma)
    kernel: >
      aclnnRmsNormGrad(const aclTensor *dy, const aclTensor *x, const aclTensor *rstd,
      const aclTensor *gamma, const aclTensor *dxOut, const aclTensor *dgammaOut)
    shapes: {dgamma: gamma}
  - func: layer_norm(Tensor x, Tensor? weight, Tensor? bias, *, float eps=1e-5) -> Tensor
    kernel: >
      aclnnLayerNorm(const aclTensor *input, const aclIntArray *normalizedShape,
      const aclTensor *weightOptional, const aclTensor *biasOptional, double eps,
      aclTensor *out, aclTensor *meanOutOptional, aclTensor *rstdOutOptional)
    args: [x, [8], weight, bias, eps, out, null, null]
  - func: foreach_lerp(Tensor[] starts, Tensor[] ends, Scalar weight) -> Tensor[] blends
    kernel: >
      aclnnForeachLerpScalar(const aclTensorList *x1, const aclTensorList *x2,
      const aclScalar *weight, aclTensorList *out)
  - func: lerp.out(Tensor self, Tensor end, Tensor weight, *, Tensor(a!) out) -> Tensor(a!)
    kernel: aclnnLerp(const aclTensor *self, const aclTensor *end, const aclTensor *weight, aclTensor *out)
  - func: leak_(Tensor(a!) self, Scalar slope) -> Tensor(a!)
    kernel: aclnnInplaceLeakyRelu(aclTensor *selfRef, const aclScalar *negativeSlope)
  - func: leak(Tensor(a!) x, Scalar slope) -> ()
    kernel: aclnnInplaceLeakyRelu(aclTensor *selfRef, const aclScalar *negativeSlope)
  - func: curve(Tensor x) -> Tensor
    kernel: aclnnSin(const aclTensor *self, aclTensor *out)
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("operators") / "ops.yaml"

    def load(text=OPERATORS):
        path.write_text(text)
        return torch_ascend_ops.load_ops(path)

    return load


def test_a_users_operators_are_lowered(load):
    ops = load()

    def program(x, gamma):
        normed = ops.layer_norm(x.detach(), None, gamma, eps=1e-3)
        blends = ops.foreach_lerp([normed, gamma], [x.detach(), gamma * 3], 0.25)
        return ops.rms_norm(x + blends[0], blends[1])[0]

    def reference(x, gamma):
        normed = functional.layer_norm(x.detach(), [8], None, gamma, eps=1e-3)
        return functional.rms_norm(x + normed.lerp(x.detach(), 0.25), [8], gamma * 1.5, 1e-6)

    function = compiled(program)
    with report() as log:
        for _ in range(4):
            inputs = torch.randn(3, 8), torch.randn(8)
            actual = with_gradient(function, *on_npu(inputs))
            assert_close(actual, with_gradient(reference, *inputs), rtol=1e-4, atol=1e-4)
    for kernel in ("LayerNorm", "ForeachLerpScalar", "RmsNorm", "RmsNormGrad"):
        assert f"plan[aclnn{kernel}]" in log.text


@pytest.mark.parametrize("returns_it", [True, False])
def test_a_users_operators_that_write(load, returns_it):
    if returns_it and not hasattr(torch.Tag, "inplace"):
        pytest.skip("this torch cannot compile an operator that returns what it wrote")

    def program(leak, lerp, x, y):
        dead, alive = x * 2, x + 1
        kept = alive.clone()
        for target in (dead, kept, x, y[1]):
            leak(target, 0.5)
        x.masked_fill_(x > 1, 7)
        leak(x, 0.25)
        return lerp(
            dead, kept, alive, out=torch.empty_like(x)
        ) if returns_it else dead + kept, alive

    ops = load()
    leak = ops.leak_ if returns_it else ops.leak
    function = compiled(program)
    with report() as log:
        for _ in range(3):
            inputs = [torch.randn(3, 4), torch.randn(3, 4)]
            given = on_npu(inputs)
            actual = function(leak, ops.lerp.out, *given)
            assert_close(
                (actual, given), (program(functional.leaky_relu_, torch.lerp, *inputs), inputs)
            )
    assert "writes mul in place" in log.text
    assert "plan[aclnnInplaceLeakyRelu]" in log.text
    assert ("plan[aclnnLerp]" in log.text) == returns_it


def test_a_reloaded_entry_takes_effect(load):
    x, operators = torch.randn(4), load()
    function = compiled(lambda x: operators.curve(x))
    for _ in range(3):
        assert_close(function(x.npu()), x.sin())
    load(OPERATORS.replace("aclnnSin", "aclnnCos"))
    for _ in range(3):
        assert_close(function(x.npu()), x.cos())


@pytest.mark.parametrize(
    "layer",
    [torch.nn.InstanceNorm2d(3), torch.nn.BatchNorm2d(3, affine=False, track_running_stats=False)],
    ids=["instance", "batch"],
)
def test_norms_without_running_statistics_have_the_cpus_gradients(layer):
    x, upstream = (torch.randn(2, 3, 5, 5) * 4).requires_grad_(), torch.randn(2, 3, 5, 5)
    on_device = on_npu(x)
    actual = torch.autograd.grad(compiled(layer)(on_device), on_device, upstream.npu())
    assert_close(actual, torch.autograd.grad(layer(x), x, upstream))
