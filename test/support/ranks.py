"""Starts distributed jobs on loopback, and runs many scenarios in each, since a start costs seconds."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import psutil

LOOPBACK = "127.0.0.1"
_SECONDS = 600


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def torchrun(ranks):
    """The start of a command."""
    master = f"--master-addr={LOOPBACK}", f"--master-port={free_port()}"
    return [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={ranks}", *master]


@contextlib.contextmanager
def _started(command, variables, log):
    process = psutil.Popen(list(map(str, command)), env=variables, stdout=log, stderr=log)
    try:
        yield process
    finally:
        if process.poll() is None:
            for each in (*process.children(recursive=True), process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.send_signal(signal.SIGKILL)
            process.wait()


def run_jobs(*commands, **environment):
    """Run the commands side by side, with as many devices as a user would have. All must succeed."""
    variables = {
        **os.environ,
        "OMP_NUM_THREADS": "1",
        "GLOO_SOCKET_IFNAME": "lo",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), os.environ["PYTHONPATH"]]),
        **{name: str(value) for name, value in environment.items()},
    }
    del variables["TORCH_ASCEND_OPS_DEVICES"]
    with tempfile.TemporaryFile("a+") as log, contextlib.ExitStack() as stack:
        processes = [stack.enter_context(_started(each, variables, log)) for each in commands]
        with contextlib.suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            for process in processes:
                process.wait(_SECONDS)
        log.seek(0)
        output = log.read()
        assert all(process.poll() == 0 for process in processes), output
    return output


def run_scenarios(scenarios):
    """In a rank. The arguments are a folder for the outcomes, then the names of the scenarios."""
    folder, *names = sys.argv[1:]
    outcomes = {}
    for name in names:
        try:
            scenarios[name]()
            outcomes[name] = "passed"
        except Exception:
            outcomes[name] = traceback.format_exc()
        Path(folder, f"rank{os.environ['RANK']}.json").write_text(json.dumps(outcomes))


def check_passed(folder, ranks, names):
    for rank in range(ranks):
        path = folder / f"rank{rank}.json"
        outcomes = json.loads(path.read_text())
        path.unlink()
        faults = [f"{name}: {outcomes[name]}" for name in names if outcomes[name] != "passed"]
        assert not faults, f"On rank {rank}:\n" + "\n".join(faults)
