"""A dry run changes no real file."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import run_cli
from torch_ascend_ops._cli._run_report import format_report

SCRIPTS = Path(__file__).with_name("scripts")
ODD = os.fsdecode(b"odd ,:\\\xff")
WRITTEN = [
    *("overwritten", "target", "hard", f"{ODD}/file", "team/run/file", "appended", "mapped"),
    *("truncated", "chmodded", "inherited"),
]
CREATED = ["by_child", "remade/new", "moved/deep/file", "locked/"]
REMOVED = ["unlinked", "removed/deep/file", "team/old/file", "remade/old", "renamed/deep/file"]
USER, TEAM = 54321, 54322
# The user may have no right to read this Python, so the command loads before it becomes theirs.
AS_USER = f"""
import argparse, ctypes, mmap, multiprocessing.synchronize, os, subprocess, sys
from torch_ascend_ops._cli import _run_watch, run
multiprocessing.Lock(), _run_watch._library()
run.add_arguments(parser := argparse.ArgumentParser())
arguments = parser.parse_args(sys.argv[2:])
os.setgroups([{TEAM}]), os.setgid({USER}), os.setuid({USER})
ctypes.CDLL(None).prctl(4, 1, 0, 0, 0)  # PR_SET_DUMPABLE, as after an exec
sys.exit(run.run(arguments))
"""
CLI = [sys.executable, "-m", "torch_ascend_ops._cli.main", "run"]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it sets up a user or a mount")


def snapshot(folder):
    return {
        path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


@pytest.fixture
def place():
    """Unlike tmp_path, another user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        top.chmod(0o755)
        (top / "users/me").mkdir(parents=True)
        (top / "tmp").mkdir()
        (top / "tmp").chmod(0o1777)
        yield top / "users/me", {**os.environ, "TMPDIR": str(top / "tmp")}
        assert not os.listdir(top / "tmp")


@pytest.mark.parametrize(
    ("as_user", "mounted"),
    [
        (False, False),
        *(
            pytest.param(*case, marks=needs_root)
            for case in [(False, True), (True, False), (True, True)]
        ),
    ],
)
def test_every_writer(place, as_user, mounted):
    folder, environment = place
    for name in (*WRITTEN, *REMOVED, "untouched"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("real")
    (folder / "sym").symlink_to(folder / "target")
    os.link(folder / "hard", folder.parent / "other name")
    shutil.copy(SCRIPTS / "writers.py", folder)
    command = [sys.executable, "-c", AS_USER, "run"] if as_user else CLI
    if mounted:
        # A mount below the script's folder, and so beside the folders that it renames and removes.
        script = 'mount --bind "$0" "$0" && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", script, ODD, *command]
    with (
        tempfile.NamedTemporaryFile(dir="/dev/shm") as shared,
        open(folder / "inherited", "a") as inherited,
        tempfile.NamedTemporaryFile("r") as output,
    ):
        if as_user:
            for path in (folder, *folder.rglob("*"), Path(shared.name)):
                os.lchown(path, USER, TEAM if "team" in path.parts else USER)
        before = snapshot(folder.parent)
        descriptors = inherited.fileno(), os.open(folder, os.O_RDONLY)
        with open(output.name, "w") as errors:
            result = subprocess.run(
                [*command, "--dry", "--json", "writers.py", shared.name, *map(str, descriptors)],
                cwd=folder,
                env=environment,
                pass_fds=descriptors,
                stdout=subprocess.PIPE,
                stderr=errors,
                timeout=60,
            )
        os.close(descriptors[1])
        assert (output.read(), result.returncode) == ("done\n", 0)
        assert snapshot(folder.parent) == before
        assert shared.read() == b""
    assert json.loads(result.stdout)["files"] == {
        "written": sorted([shared.name, *(f"{folder}/{name}" for name in WRITTEN + CREATED)]),
        "removed": sorted(f"{folder}/{name}" for name in REMOVED),
    }


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_script_and_leaves_nothing(place, number):
    folder, environment = place
    (folder / "a.py").write_text(
        "import signal, time; signal.signal(2, signal.default_int_handler)\n"
        "open('new', 'w'); print(flush=True); time.sleep(60)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*CLI, "--dry", "a.py"], cwd=folder, env=environment, start_new_session=True, **pipes
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, number)
        process.communicate(timeout=60)
    assert (process.returncode, os.listdir(folder)) == (-number, ["a.py"])


def test_the_report_starts_with_a_failure_and_shortens_the_files(tmp_path):
    (tmp_path / "a.py").write_text(
        "import os\nos.mkdir('many')\nopen('one', 'w')\n"
        "for n in range(50): open(f'many/{n}', 'w')\nraise ValueError('why')"
    )
    result = run_cli("run", "--dry", "--json", "a.py", cwd=tmp_path, check=False)
    lines = format_report(json.loads(result.stdout), tmp_path).strip().splitlines()
    assert result.returncode == 1
    assert "the script failed (ValueError: why)" in lines[0]
    assert [" ".join(line.split()) for line in lines[-2:]] == [
        "written many/ 50 files",
        "written one",
    ]


def test_without_namespaces_it_takes_allow_writes(tmp_path):
    (tmp_path / "a.py").write_text("open('new', 'w')")
    # The limit is that of this user namespace alone.
    script = 'echo 0 > /proc/sys/user/max_mnt_namespaces && exec "$@"'
    command = ["unshare", "--map-root-user", "sh", "-c", script, "sh", *CLI, "--dry"]
    refused = subprocess.run([*command, "a.py"], cwd=tmp_path, capture_output=True, timeout=60)
    assert (refused.returncode, os.listdir(tmp_path)) == (2, ["a.py"])
    assert b"--allow-writes" in refused.stderr
    subprocess.run([*command, "--allow-writes", "a.py"], cwd=tmp_path, check=True, timeout=60)
    assert (tmp_path / "new").exists()


@pytest.mark.matrix("subprocess", only=True)
@pytest.mark.parametrize(
    "launch",
    [
        "",
        "--world-size 4",
        "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2",
    ],
)
def test_distributed_checkpoints_rotate(tmp_path, launch):
    (tmp_path / "step-1").mkdir()
    (tmp_path / "step-1/real").write_text("real")
    before = snapshot(tmp_path)
    command = ["run", "--dry", "--json", *launch.split(), SCRIPTS / "dry_checkpoints.py"]
    result = run_cli(*command, cwd=tmp_path, timeout=300, TORCH_ASCEND_OPS_DEVICES=None)
    files = json.loads(result.stdout)["files"]
    assert snapshot(tmp_path) == before
    assert files["removed"] == [f"{tmp_path}/step-1/real"]
    assert {f"{tmp_path}/step-2/.metadata", f"{tmp_path}/model"} <= set(files["written"])
