"""The `matrix` marker, which reruns tests under other start-up settings: see docs/contributing.md."""

import functools
import os
import re
import sys

import pytest

# `make test-matrix` starts pytest once for each, with these variables.
CONFIGURATIONS = {
    "ascend310p": {"TORCH_ASCEND_OPS_SOC": "Ascend310P3"},
    "ascend950": {"TORCH_ASCEND_OPS_SOC": "Ascend950PR"},
    "checking": {"TORCH_ASCEND_OPS_CHECK": "1", "PYTORCH_NO_NPU_MEMORY_CACHING": "1"},
    "queue1": {"TASK_QUEUE_ENABLE": "1"},
    "queue2": {"TASK_QUEUE_ENABLE": "2"},
    # For the further cases of a test that starts a process, or that compiles a model.
    "subprocess": {},
}
# tools/checks/check_kernels.py starts these, on a build with that sanitizer.
SANITIZED = {
    "address": {"TASK_QUEUE_ENABLE": "0"},
    "address-queue2": {"TASK_QUEUE_ENABLE": "2"},
    "thread": {"TASK_QUEUE_ENABLE": "0"},
}
_ALL = CONFIGURATIONS | SANITIZED


def pytest_addoption(parser):
    parser.addoption("--matrix", choices=_ALL, help="run the tests marked for this configuration")


def pytest_configure(config):
    config.addinivalue_line(
        "markers",
        "matrix(*configurations, only=False, matching='', without=None): "
        "`make test-matrix` runs the test under each configuration",
    )
    if name := config.getoption("--matrix"):
        if "torch" in sys.modules:
            raise pytest.UsageError("--matrix comes too late, since a plug-in has imported torch")
        os.environ.update(_ALL[name])


@functools.cache
def _spells_out(path, name):
    return f'"{name}"' in path.read_text()


def pytest_ignore_collect(collection_path, config):
    """Importing every test file would cost more than most configurations' tests do."""
    name = config.getoption("--matrix")
    if name and collection_path.suffix == ".py" and not _spells_out(collection_path, name):
        return True
    return None


def _covers(test, *configurations, only=False, matching="", without=None):
    """Whether a marker with these arguments applies to the test."""
    for name in configurations:
        if name not in _ALL:
            raise pytest.UsageError(f"{test.nodeid}: {name!r} is not among {', '.join(_ALL)}")
        if not _spells_out(test.path, name):
            raise pytest.UsageError(f'{test.nodeid}: --matrix finds only files that say "{name}"')
    return re.search(matching, test.name) and not (without and re.search(without, test.name))


def _is_selected(test, name):
    marks = [
        mark for mark in test.iter_markers("matrix") if _covers(test, *mark.args, **mark.kwargs)
    ]
    if name:
        return any(name in mark.args for mark in marks)
    return not any(mark.kwargs.get("only") for mark in marks)


def pytest_collection_modifyitems(config, items):
    selected = {test: _is_selected(test, config.getoption("--matrix")) for test in items}
    config.hook.pytest_deselected(items=[test for test in items if not selected[test]])
    items[:] = filter(selected.get, items)
