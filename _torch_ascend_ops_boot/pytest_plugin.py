"""Adds --ascend-soc to pytest. It loads in every project, so it imports neither torch nor us."""

from __future__ import annotations

import os
import sys

import pytest

from .chips import HOST_SOCS
from .settings import PREFIX


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("torch_ascend_ops").addoption(
        "--ascend-soc",
        choices=HOST_SOCS,
        metavar="SOC",
        help=f"the chip that the host runtime reports: {', '.join(HOST_SOCS)}",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Before any conftest.py can import torch."""
    soc = early_config.known_args_namespace.ascend_soc
    if not soc or soc == os.environ.get(f"{PREFIX}SOC"):
        return
    if "torch" in sys.modules:
        raise pytest.UsageError(
            f"--ascend-soc comes too late, since a plug-in has imported torch. Set {PREFIX}SOC={soc}."
        )
    os.environ[f"{PREFIX}SOC"] = soc
