"""Adds --ascend-soc, --ascend-strict and a summary of findings to pytest.

It loads in every project, so it imports neither torch nor us.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from typing import Any

import pytest

from .chips import HOST_SOCS
from .settings import PREFIX

_FINDINGS_MODULE = "torch_ascend_ops.host._findings"
_OUTPUT_KEY = "torch_ascend_ops_findings"
# The counts that pytest-xdist's workers have sent, by the finding's text.
_FROM_WORKERS = pytest.StashKey[Counter[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("torch_ascend_ops")
    group.addoption(
        "--ascend-strict",
        action="store_true",
        help=f"make a call that an Ascend card would refuse raise, whatever {PREFIX}STRICT says",
    )
    group.addoption(
        "--ascend-soc",
        choices=HOST_SOCS,
        metavar="SOC",
        help=f"the chip that the host runtime reports: {', '.join(HOST_SOCS)}",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Before any conftest.py can import torch."""
    if early_config.known_args_namespace.ascend_strict:
        os.environ[f"{PREFIX}STRICT"] = "1"
    soc = early_config.known_args_namespace.ascend_soc
    if not soc or soc == os.environ.get(f"{PREFIX}SOC"):
        return
    if "torch" in sys.modules:
        raise pytest.UsageError(
            f"--ascend-soc comes too late, since a plug-in has imported torch. Set {PREFIX}SOC={soc}."
        )
    os.environ[f"{PREFIX}SOC"] = soc


def _own_findings() -> Counter[str]:
    module = sys.modules.get(_FINDINGS_MODULE)
    return Counter({str(finding): finding.count for finding in module.found()} if module else {})


def pytest_sessionfinish(session: pytest.Session) -> None:
    if (output := getattr(session.config, "workeroutput", None)) is not None:
        output[_OUTPUT_KEY] = dict(_own_findings())


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    # A worker that crashed has no output.
    sent = getattr(node, "workeroutput", {}).get(_OUTPUT_KEY, {})
    node.config.stash.setdefault(_FROM_WORKERS, Counter()).update(sent)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    findings = _own_findings() + config.stash.get(_FROM_WORKERS, Counter())
    if not findings:
        return
    terminalreporter.section("Ascend findings", yellow=True)
    for text, count in findings.items():
        here = text.removeprefix(f"{config.invocation_params.dir}/")
        terminalreporter.line(f"{here} ({count} x)")
