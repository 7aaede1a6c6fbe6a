"""Runs pytest under each configuration of test/support/matrix.py that needs no special build."""

from __future__ import annotations

import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def passes(name: str) -> bool:
    print(f"Configuration {name}:", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", f"--matrix={name}"]
    return not subprocess.run(command, cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    names = runpy.run_path(str(ROOT / "test/support/matrix.py"))["CONFIGURATIONS"]
    if failed := [name for name in names if not passes(name)]:
        sys.exit(f"Failed: {', '.join(failed)}")
