"""A call that torch_npu leaves out of a graph is a finding."""

import pytest
import torch

from torch_ascend_ops.host import _findings

NORMALS = {
    "of a tensor": lambda x: torch.normal(x, 1.0),
    "of numbers": lambda x: torch.normal(0.0, 1.0, [8], device="npu"),
    "into a tensor": lambda x: torch.normal(x, 1.0, out=torch.empty_like(x)),
    "of numbers, into a tensor": lambda x: torch.normal(0.0, 1.0, [8], out=torch.empty_like(x)),
}


@pytest.fixture(autouse=True)
def _no_findings():
    _findings.forget()
    yield
    _findings.forget()


@pytest.mark.parametrize("draw", NORMALS.values(), ids=NORMALS)
def test_normal_in_a_graph_is_a_finding(captured, draw):
    x = torch.zeros(8).npu()
    assert draw(x).tolist() != draw(x).tolist()
    assert not _findings.found()

    graph, out = captured(draw, x)
    out.fill_(7)
    graph.replay()
    assert out.tolist() == [7] * 8
    (finding,) = _findings.found()
    assert (finding.kind.value, finding.operator) == ("capture", "torch.normal")
    assert (finding.file, finding.line) == (__file__, draw.__code__.co_firstlineno)


def test_the_advised_form_draws_at_each_replay(captured):
    graph, out = captured(lambda x: x + 2 * torch.randn_like(x), torch.zeros(8).npu())
    assert len({(graph.replay(), *out.tolist()) for _ in range(3)}) == 3
    assert not _findings.found()
