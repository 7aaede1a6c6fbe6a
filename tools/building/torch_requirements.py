"""What setup.py asks of torch and torch_npu, so that pip never replaces an installed one.

A user's CANN pins both. With plain ranges, pip would replace torch to satisfy the newest torch_npu
or torchvision, or torch_npu's own pin of a `+cpu` build.
"""

from __future__ import annotations

import json
import runpy
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

_VERSIONS = runpy.run_path(str(Path(__file__).parents[2] / "_torch_ascend_ops_boot/versions.py"))
_SUPPORTED, _series_of = _VERSIONS["SUPPORTED"], _VERSIONS["series_of"]
# torch_npu's own pins. Asking for it beside any other torch would fail the whole install.
_ACCEPTED_BY_TORCH_NPU = (
    *("2.9.[01]+cpu", "2.10.0+cpu", "2.11.0+cpu"),
    *("2.1[2-4].0", "2.1[2-4].0+*"),
)

_LIST_VERSIONS = """
import importlib.metadata, json
def version(name):
    return next((each.version for each in importlib.metadata.distributions(name=name)), None)
print(json.dumps([version("torch"), version("torch_npu")]))
"""


def installed_versions(python: str = sys.executable) -> tuple[str | None, str | None]:
    """Of torch and torch_npu. pip hides them from a build by variables, which -E ignores."""
    torch, torch_npu = json.loads(subprocess.check_output([python, "-E", "-c", _LIST_VERSIONS]))
    return torch, torch_npu


def requirements(torch: str | None, torch_npu: str | None) -> list[str]:
    """For an environment that holds these versions. `doctor` names whatever is then amiss."""
    if not torch and torch_npu:
        return [f"torch=={_series_of(torch_npu)}.*"]
    if not torch:
        major, minor = _SUPPORTED[-1].split(".")
        bounds = f">={_SUPPORTED[0]},<{major}.{int(minor) + 1}"
        return [f"torch{bounds}", f"torch_npu{bounds}"]
    if not torch_npu and any(fnmatch(torch, pattern) for pattern in _ACCEPTED_BY_TORCH_NPU):
        return [f"torch=={torch}", f"torch_npu=={_series_of(torch)}.*"]
    # Not torch_npu, or pip would enforce its pin, which differs even between post-releases.
    return [f"torch=={torch}"]
