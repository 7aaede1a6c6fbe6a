"""Installs the last commit as a user would, from each kind of source, and uninstalls it again.

torch takes gigabytes, so the sources share one new environment. That is sound because each
uninstall is shown to leave nothing of ours behind.
"""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OURS = re.compile(r"torch[-_]ascend[-_]ops")
# One would hide a missing file, and the other the bytecode that an uninstall must remove.
UNSET = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")

# What the README's example need not reach: files behind symbolic links, stand-ins, entry points.
USE_THE_REST = """
import importlib.resources, importlib.util, torch, accdata.pipeline, torchvision_npu
import torch_ascend_ops._codegen.parse
assert (importlib.resources.files("torch_ascend_ops") / "native_functions.yaml").read_text()
fill = torch.compile(lambda x: x.masked_fill(x > 0, 5), backend="ascend")
assert fill(torch.arange(2.0).npu()).tolist() == [0, 5]
"""


def say(text: str) -> None:
    print(f"install-check: {text}", flush=True)


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"install-check FAILED: {fault}")


class Environment:
    """A new virtual environment, whose programs run in an empty folder."""

    def __init__(self, folder: Path) -> None:
        self.prefix, self.cwd = folder / "env", folder / "elsewhere"
        self.cwd.mkdir(parents=True)
        venv.create(self.prefix, with_pip=True, symlinks=True)

    def run(self, program: str, *arguments: str | Path) -> None:
        variables = {name: value for name, value in os.environ.items() if name not in UNSET}
        variables["PATH"] = f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
        command = [str(part) for part in (self.prefix / "bin" / program, *arguments)]
        result = subprocess.run(
            command, cwd=self.cwd, env=variables, capture_output=True, text=True, check=False
        )
        require(not result.returncode, f"{shlex.join(command)}\n{result.stdout}{result.stderr}")

    def files_of_ours(self) -> list[Path]:
        return [path for path in self.prefix.rglob("*") if OURS.search(path.name)]


def build_distributions(checkout: Path, folder: Path) -> tuple[Path, Path]:
    """The sdist, and the wheel as auditwheel repairs it."""
    tools = Environment(folder)
    tools.run("pip", "install", "build", "auditwheel", "patchelf")
    tools.run("python", "-m", "build", "--sdist", "--wheel", "--outdir", folder, checkout)
    (sdist,), (built,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    tools.run("auditwheel", "repair", "--wheel-dir", folder / "repaired", built)
    (wheel,) = folder.glob("repaired/*manylinux*.whl")

    before, after = (set(zipfile.ZipFile(each).namelist()) for each in (built, wheel))
    require(before <= after, f"auditwheel dropped {before - after}")
    # torch_npu finds our libraries by name, so none may be copied under another.
    bundled = [Path(name).name for name in after - before if ".so" in name]
    require([name.partition("-")[0] for name in bundled] == ["libjpeg"], f"it bundles {bundled}")
    strangers = {name for name in after if not OURS.search(name.partition("/")[0])}
    require(not strangers, f"the wheel installs {strangers} outside our names")
    say(f"{wheel.name} passes auditwheel, and bundles {bundled[0]}")
    return sdist, wheel


def check_source(user: Environment, kind: str, arguments: list[str], example: Path) -> None:
    user.run("pip", "install", "--no-compile", *arguments)
    require(user.files_of_ours(), "nothing was installed")
    user.run("python", example)
    user.run("torch-ascend-ops", "--help")
    user.run("pip", "uninstall", "--yes", "torch_ascend_ops")
    left = user.files_of_ours()
    require(not left, f"uninstalling the {kind} left {left}")
    say(f"{kind}: the README's example runs, and uninstalling leaves nothing")


def main(scratch: Path) -> None:
    checkout, example = scratch / "checkout", scratch / "example.py"
    subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
    blocks = re.findall(r"^```python\n(.*?)^```", (checkout / "README.md").read_text(), re.M | re.S)
    require(blocks, "the README has no Python example")
    example.write_text(blocks[0] + USE_THE_REST)

    sdist, wheel = build_distributions(checkout, scratch / "tools")
    say("every source goes into one new environment, which is checked to be clean in between")
    user = Environment(scratch / "user")
    for kind, arguments in {
        "wheel": [f"{wheel}[vision]"],
        "sdist": [f"{sdist}[vision]"],
        "git URL": [f"torch_ascend_ops[vision] @ git+{checkout.as_uri()}"],
        "editable install": ["--editable", f"{checkout}[vision]"],
    }.items():
        check_source(user, kind, arguments, example)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="install-check-") as folder:
        main(Path(folder))
