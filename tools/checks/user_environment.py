"""A virtual environment that is used as a user's is, for check_install.py and check_versions.py."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# One would hide a missing file, and the other the bytecode that an uninstall must remove.
_UNSET = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")


class CheckError(Exception):
    pass


def require(condition: object, fault: str) -> None:
    if not condition:
        raise CheckError(fault)


def clone(folder: Path) -> Path:
    """The last commit, without the checkout's build products."""
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    return folder


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.absolute()

    @classmethod
    def create(cls, prefix: Path, python: str = sys.executable) -> Environment:
        subprocess.run([python, "-m", "venv", prefix], check=True)
        return cls(prefix)

    @property
    def site_packages(self) -> Path:
        return next(self.prefix.glob("lib/python3*/site-packages"))

    def run(
        self, program: str, *arguments: str | Path, cwd: Path | None = None, **settings: str
    ) -> str:
        """The output of one of its programs, which runs in an empty folder unless told otherwise."""
        variables = {name: value for name, value in os.environ.items() if name not in _UNSET}
        variables.update(settings, PATH=f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}")
        command = [str(part) for part in (self.prefix / "bin" / program, *arguments)]
        with tempfile.TemporaryDirectory() as empty:
            result = subprocess.run(
                command,
                cwd=cwd or empty,
                env=variables,
                capture_output=True,
                text=True,
                check=False,
            )
        require(not result.returncode, f"{shlex.join(command)}\n{result.stdout}{result.stderr}")
        return result.stdout

    def install(self, *arguments: str | Path) -> None:
        # Compiling all of torch to bytecode takes longer than the checks do.
        self.run("python", "-m", "pip", "install", "--no-compile", *arguments)
