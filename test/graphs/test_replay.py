"""A replay gives what the same calls give on the CPU, or eagerly."""

import copy
import json
import resource
import threading

import pytest
import torch
import torch_npu
import torchvision
from torch import nn

import torch_ascend_ops
from torch_ascend_ops.host import _bridge

pytestmark = pytest.mark.matrix("queue1", "ascend950", without="leak|backend")


def test_capture_records_and_does_not_execute(captured):
    total = torch.zeros(3, device="npu")
    graph, _ = captured(total.add_, 2)
    assert total.tolist() == [0, 0, 0]
    graph.replay()
    graph.replay()
    assert total.tolist() == [4, 4, 4]


def test_training_step(captured):
    reference = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.LayerNorm(16), nn.Linear(16, 3))
    model = copy.deepcopy(reference).npu()
    optimizers = {each: torch.optim.SGD(each.parameters(), 0.1) for each in (model, reference)}

    def step(model, inputs, targets):
        optimizers[model].zero_grad()
        loss = nn.functional.cross_entropy(model(inputs), targets)
        loss.backward()
        optimizers[model].step()
        return loss.detach()

    static = torch.zeros(5, 8).npu(), torch.zeros(5, dtype=torch.long).npu()
    graph, loss = captured(step, model, *static)
    for _ in range(20):
        fresh = torch.randn(5, 8), torch.randint(3, (5,))
        torch._foreach_copy_(static, [each.npu() for each in fresh])
        graph.replay()
        torch.testing.assert_close(loss.cpu(), step(reference, *fresh), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(model.cpu().state_dict(), reference.state_dict(), atol=1e-4, rtol=0)


def attend(query, keys, values, length, **options):
    return torch_npu.npu_fused_infer_attention_score(
        query, keys, values, num_heads=2, input_layout="BNSD", scale=0.25,
        actual_seq_lengths_kv=[length], **options,
    )[0]  # fmt: skip


@pytest.mark.parametrize("updates_first", [True, False])
def test_decoding_with_updated_lengths(captured, updates_first):
    query, token = (torch.zeros(1, 2, 1, 16).half().npu() for _ in range(2))
    cache = torch.zeros(1, 2, 32, 16).half().npu()
    position = torch.zeros(1, dtype=torch.long).npu()

    def decode():
        cache.index_copy_(2, position, token)
        position.add_(1)
        return attend(query, cache, cache, 32) * 2

    graph, out = captured(decode, auto_dispatch_capture=True)
    tokens = torch.randn(1, 2, 20, 16).half()
    for length in range(1, 21):
        seen, asked = tokens[:, :, :length], torch.randn(1, 2, 1, 16).half()
        query.copy_(asked), token.copy_(seen[:, :, -1:])
        steps = [lambda n=length: graph.update([{"actual_seq_lengths_kv": [n]}]), graph.replay]
        for step in steps if updates_first else reversed(steps):
            step()
        expected = 2 * (asked.double() @ seen.double().mT / 4).softmax(-1) @ seen.double()
        torch.testing.assert_close(out.cpu().double(), expected, atol=1e-2, rtol=1e-2)


def test_a_task_group_takes_new_arguments_and_only_as_many_launches(captured):
    x, out = torch.ones(2).npu(), torch.zeros(2).npu()

    def group():
        stream = torch.npu.current_stream()
        torch.npu.graph_task_group_begin(stream)
        torch.add(x, x, alpha=1, out=out)
        return torch.npu.graph_task_group_end(stream)

    def update(*alphas):
        stream = torch.npu.current_stream()
        torch.npu.graph_task_update_begin(stream, handle)
        for alpha in alphas:
            torch.add(x, x, alpha=alpha, out=out)
        torch.npu.graph_task_update_end(stream)

    graph, handle = captured(group)
    update(5)
    assert out.tolist() == [0, 0]
    with pytest.raises(RuntimeError, match="the update has 2 launches, and the task group 1"):
        update(7, 8)
    graph.replay()
    assert out.tolist() == [6, 6]


def test_side_streams_and_a_shared_pool(captured):
    x, side = torch.zeros(4).npu(), torch.npu.Stream()

    def branches():
        main = torch.npu.current_stream()
        start = x + 1
        side.wait_stream(main)
        with torch.npu.stream(side):
            assert torch.npu.is_current_stream_capturing()
            right = start.square()
        left = -start
        main.wait_stream(side)
        return left + right

    first, middle = captured(branches)
    second, out = captured(middle.neg, pool=first.pool())
    for value in range(3):
        x.fill_(value)
        first.replay(), second.replay()
        assert out.tolist() == [-value * (value + 1)] * 4


DRAWS = {
    "uniform": lambda x: x.clone().uniform_(),
    "normal": lambda x: torch.randn_like(x),
    "integers": lambda x: x.long().random_(3, 99) + x.int().random_(),
    "multinomial": lambda x: x.multinomial(9, replacement=True),
    "dropout": lambda x: nn.functional.dropout(nn.functional.dropout(x, 0.3), 0.2),
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_replays_draw_what_eager_calls_do(captured, draw):
    ones = torch.ones(64).npu()
    graph, out = captured(draw, ones)
    torch.manual_seed(3)
    eager = [draw(ones).tolist() for _ in range(3)]
    assert eager[0] != eager[1]
    torch.manual_seed(3)
    assert [(graph.replay(), out.tolist())[1] for _ in range(3)] == eager


@pytest.mark.matrix("ascend950", only=True)
def test_replays_draw_exponentials_on_950(captured):
    test_replays_draw_what_eager_calls_do(captured, lambda x: x.clone().exponential_(2))


def test_pinned_copies_and_a_callback_run_in_order(captured):
    given, back = torch.zeros(2).pin_memory(), torch.zeros(2).pin_memory()
    stream, seen = torch.npu.Stream(), []

    def body():
        back.copy_(given.to("npu", non_blocking=True) * 3, non_blocking=True)
        torch_npu.npu._launch_host_func(
            stream, lambda _: seen.append((back.tolist(), threading.get_ident())), None
        )

    torch_npu.npu._subscribe_report(stream)
    graph, _ = captured(body, stream=stream)
    for value in (1, 2):
        given.fill_(value)
        graph.replay()
        torch.npu.synchronize()
    torch_npu.npu._unsubscribe_report(stream)
    assert [values for values, _ in seen] == [[3, 3], [6, 6]]
    assert threading.get_ident() not in {thread for _, thread in seen}


def test_graphed_callable():
    reference = nn.Sequential(nn.Linear(4, 4), nn.Tanh())
    model = copy.deepcopy(reference).npu()
    graphed = torch.npu.make_graphed_callables(model, (torch.zeros(2, 4).npu().requires_grad_(),))
    for _ in range(3):
        x = torch.randn(2, 4, requires_grad=True)
        on_npu = x.detach().npu().requires_grad_()
        graphed(on_npu).square().sum().backward()
        reference(x).square().sum().backward()
        torch.testing.assert_close(on_npu.grad.cpu(), x.grad)
        torch.testing.assert_close(model[0].weight.grad.cpu(), reference[0].weight.grad)
        model.zero_grad(), reference.zero_grad()


@pytest.mark.parametrize("backend", ["npugraphs", "npugraph_ex"])
def test_torch_npus_backend(backend):
    def function(x):
        return (x.sin() @ x).relu() + 1

    compiled = torch.compile(function, backend=backend, dynamic=False)
    for _ in range(4):
        x = torch.randn(4, 4)
        with torch.no_grad(), torch_ascend_ops.trace() as calls:
            torch.testing.assert_close(compiled(x.npu()).cpu(), function(x))
    # A replay has no phase 1, which is what a trace sees.
    assert "aclnnSin" not in [call.name for call in calls]


def test_our_operators(captured):
    def ours(image, boxes):
        boxes = boxes.detach().requires_grad_()
        score = torch_ascend_ops.ciou(boxes, boxes.flip(0))
        filled = image.masked_fill(image > 0, 2.0)
        gradient = torch.autograd.grad(score.sum(), boxes)[0]
        return torch_ascend_ops.reduce(filled, "height", "sum"), score, gradient

    static = torch.zeros(5, 6, 3).npu(), torch.zeros(6, 4).npu()
    graph, (sums, score, gradient) = captured(ours, *static)
    for _ in range(2):
        image, corner = torch.randn(5, 6, 3), torch.rand(6, 2)
        boxes = torch.cat((corner, corner + 1 + torch.rand(6, 2)), 1).requires_grad_()
        static[0].copy_(image), static[1].copy_(boxes.detach())
        graph.replay()
        expected = 1 - torchvision.ops.complete_box_iou_loss(boxes, boxes.flip(0))
        expected.sum().backward()
        torch.testing.assert_close(sums.cpu(), image.masked_fill(image > 0, 2.0).sum(0))
        torch.testing.assert_close(score.cpu(), expected, atol=1e-4, rtol=0)
        torch.testing.assert_close(gradient.cpu(), boxes.grad, atol=1e-4, rtol=0)


def test_a_users_operator(captured, tmp_path):
    path = tmp_path / "ops.yaml"
    path.write_text(
        "version: 1\nnamespace: graphed\noperators:\n"
        "  - func: cosine(Tensor self) -> Tensor\n"
        "    kernel: aclnnCos(const aclTensor *self, aclTensor *out)\n"
        "    shapes: {out: self}\n    dtypes: {self: [float32]}\n"
    )
    torch_ascend_ops.load_ops(path)
    x = torch.zeros(3).npu()
    graph, out = captured(torch.ops.graphed.cosine, x)
    x.fill_(2)
    graph.replay()
    torch.testing.assert_close(out.cpu(), torch.full((3,), 2.0).cos())


def test_dump(captured, tmp_path):
    x = torch.ones(2).npu()
    graph, _ = captured(lambda: x.sin().cos())
    with pytest.warns(UserWarning, match="debug_dump"):
        graph.debug_dump(str(tmp_path / "graph.json"))
    nodes = json.loads((tmp_path / "graph.json").read_text())
    assert [node["name"] for node in nodes] == ["aclnnSin", "aclnnCos"]


def test_a_thousand_captures_leak_nothing(captured):
    x, side = torch.ones(8).npu(), torch.npu.Stream()

    def body():
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            out = x + x
        torch.npu.current_stream().wait_stream(side)
        return out

    def held_after(captures):
        for _ in range(captures):
            captured(body)[0].replay()
        torch.npu.empty_cache()
        with open("/proc/self/statm") as counts:
            resident = int(counts.read().split()[1]) * resource.getpagesize()
        return resident, (torch.npu.memory_reserved(), _bridge.live_executors())

    resident, counts = held_after(100)
    resident_later, counts_later = held_after(1000)
    assert counts_later == counts
    assert resident_later - resident < 1 << 20


def test_a_replay_waits_for_an_external_event(captured):
    x, side = torch.zeros(2).npu(), torch.npu.Stream()

    def wait_and_read():
        event = torch.npu.ExternalEvent()
        event.wait(), event.reset()
        return event, x * 2

    graph, (event, out) = captured(wait_and_read)
    for value in range(1, 4):
        graph.replay()
        assert not torch.npu.current_stream().query()
        with torch.npu.stream(side):
            x.fill_(value)
            event.record()
        assert out.tolist() == [2 * value] * 2
