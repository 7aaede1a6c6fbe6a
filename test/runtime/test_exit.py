"""A fault in a script's last launch, which no synchronisation follows, fails the process."""

import json

import pytest

from support import run_cli, run_python

pytestmark = pytest.mark.matrix("subprocess", only=True)

# Each ending is forked, to save its start.
ENDINGS = """
import atexit, multiprocessing, os, pathlib, sys

# It runs after ours.
atexit.register(lambda: ending is fault and pathlib.Path("handlers.txt").write_text("ran"))
import torch

def fault(device="npu", index=9):
    x, index = torch.ones(4).to(device), torch.tensor([index]).to(device)
    x.index_select(0, index)

def no_fault():
    fault(index=0)

def other_device():
    fault("npu:1")

def side_stream():
    with torch.npu.stream(torch.npu.Stream()):
        fault()

def replay():
    x, index = torch.ones(4).npu(), torch.tensor([0]).npu()
    with torch.npu.graph(graph := torch.npu.NPUGraph()):
        x.index_select(0, index)
    index.fill_(9)
    graph.replay()

def seen():
    try:
        fault()
        torch.npu.synchronize()
    except RuntimeError:
        pass

def own_status():
    fault()
    sys.exit(3)

def forked_worker():
    worker = multiprocessing.get_context("fork").Process(target=fault)
    worker.start()
    worker.join()
    sys.exit(worker.exitcode)

for ending in fault, no_fault, other_device, side_stream, replay, seen, own_status, forked_worker:
    if os.fork() == 0:
        os.dup2(os.open(ending.__name__, os.O_WRONLY | os.O_CREAT), 2)
        ending()
        break
    print(ending.__name__, os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.parametrize("mode", [1, 2])
def test_each_ending(mode, tmp_path):
    result = run_python(ENDINGS, cwd=tmp_path, TASK_QUEUE_ENABLE=mode)
    statuses = dict(line.split() for line in result.stdout.splitlines())
    assert len(statuses) == 8
    for name, status in statuses.items():
        due, stderr = {"no_fault": 0, "seen": 0, "own_status": 3}.get(name, 1), tmp_path / name
        # torch_npu captures nothing in mode 2.
        cause = "TASK_QUEUE_ENABLE" if (name, mode) == ("replay", 2) else "index out of range"
        said = cause in stderr.read_text()
        assert (int(status), said) == (due, due != 0), f"{name}: {stderr.read_text()}"
    assert (tmp_path / "handlers.txt").read_text() == "ran"


def test_run_fails_and_still_reports(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import torch\ntorch.ones(4).npu().index_select(0, torch.tensor([9]).npu())")
    result = run_cli("run", "--json", script, check=False, TASK_QUEUE_ENABLE=1)
    assert result.returncode == 1
    assert "found at exit" in result.stderr
    assert json.loads(result.stdout)["runtime"] == "host"
    assert "index out of range" in json.loads(result.stdout)["failure"]
