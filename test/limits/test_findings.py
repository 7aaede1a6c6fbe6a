"""A call that ran in a release goes on running, and is reported. One that never ran still raises."""

import inspect

import pytest
import torch
from torch.nn import functional as F

from torch_ascend_ops._limits import Chip, rows_of
from torch_ascend_ops.host import _findings
from torch_ascend_ops.host.limits import _judge, _released


@pytest.fixture(autouse=True)
def _lenient():
    _findings.forget()
    with _findings.strictness(False):
        yield
    _findings.forget()


def test_a_finding_is_printed_once_for_each_place(capsys):
    x = torch.randn([1] * 5 + [2, 2])
    on_npu = x.npu()
    line = inspect.currentframe().f_lineno + 1
    results = [on_npu @ on_npu for _ in range(3)]
    results.append(on_npu @ on_npu)
    for result in results:
        torch.testing.assert_close(result.cpu(), x @ x)
    assert [(each.line, each.count) for each in _findings.found()] == [(line, 3), (line + 1, 1)]
    first, _ = (each for each in capsys.readouterr().err.splitlines() if "aclnnMatmul" in each)
    for part in (f"{__file__}:{line}:", "rank 7; the limit is 6", "Ascend910B1", "reshape"):
        assert part in first


def test_a_call_that_was_let_through_raises_once_strict(monkeypatch):
    x, weight = torch.randn(2, 2, 2).half().npu(), torch.ones(2).npu()
    F.group_norm(x, 1, weight)
    _findings.set_strict(None)
    monkeypatch.setenv("TORCH_ASCEND_OPS_STRICT", "1")
    with pytest.raises(RuntimeError, match=r"(?s)161002.*gamma is torch\.float32"):
        F.group_norm(x, 1, weight)


def test_a_call_that_never_ran_raises():
    x = torch.ones(2, 2, dtype=torch.int64).npu()
    with pytest.raises(RuntimeError, match=r"cannot be torch\.int64"):
        x.mm(x)
    assert _findings.found() == []


@pytest.mark.parametrize("chip", Chip)
def test_a_dtype_that_the_release_refused_runs_only_where_a_row_says_so(chip):
    everything = {"bool", "uint8", "int16", "uint32", "int64", "bfloat16", "float64", "complex64"}
    made = {name: torch.empty(1, dtype=getattr(torch, name), device="meta") for name in everything}
    wrong, count = [], 0
    for operator in _released._record():
        for old in _released.dtype_rows(operator):
            (position,) = old.positions
            rows = [row for row in rows_of(operator, chip) if position in row.positions]
            for name in everything - old.dtypes:
                count += 1
                values = [None] * position + [made[name]]
                is_refused, may_run = _judge.by_table(operator, values, chip)
                assert not may_run
                is_taken = any(row.dtype_of or name in (row.dtypes or ()) for row in rows)
                if not is_refused and not is_taken:
                    wrong.append((operator, old.parameter, name))
    assert wrong == []
    assert count > 500
