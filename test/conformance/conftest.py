import re
from collections import Counter

import pytest

from conformance import MODES, expectations
from conformance.worker import Worker

_SLICE = ["amax", "cat", "mm"]

_worker = Worker()
_outcomes = {}


def pytest_addoption(parser):
    group = parser.getgroup("conformance")
    group.addoption("--full-conformance", action="store_true", help="run every OpInfo entry")
    group.addoption("--entries", metavar="REGEX", help="run the entries whose whole name matches")
    group.addoption("--modes", default=",".join(MODES), help="default: %(default)s")
    group.addoption(
        "--refresh-expected-failures",
        action="store_true",
        help="rewrite expected_failures.tsv from the entries that ran",
    )


def pytest_generate_tests(metafunc):
    if "entry" not in metafunc.fixturenames:
        return
    option = metafunc.config.getoption
    names, modes = _worker.names(), option("--modes").split(",")
    if option("--entries"):
        names = [name for name in names if re.fullmatch(option("--entries"), name)]
    elif not option("--full-conformance"):
        names, modes = _SLICE, ["float32"]
    if not names or not set(modes) <= set(MODES):
        raise pytest.UsageError(f"--entries must match a name, and --modes be among {MODES}")
    metafunc.parametrize(("entry", "mode"), [(name, mode) for name in names for mode in modes])


@pytest.fixture
def run_entry():
    def run(entry, mode):
        _outcomes[entry, mode] = _worker.check(entry, mode)
        return _outcomes[entry, mode]

    return run


def pytest_sessionfinish(session):
    _worker.close()
    if session.config.getoption("--refresh-expected-failures"):
        expectations.refresh(_outcomes)


def pytest_terminal_summary(terminalreporter):
    if not _outcomes:
        return
    row = "{:<10}{:>9}{:>8}{:>19}{:>8}{:>9}{:>14}".format
    terminalreporter.section("OpInfo conformance")
    terminalreporter.line(
        row("mode", "entries", "passed", "(by CPU fallback)", "failed", "crashed", "inapplicable")
    )
    for mode in MODES:
        outcomes = [outcome for key, outcome in _outcomes.items() if key[1] == mode]
        count = Counter(outcome.status for outcome in outcomes)
        fallbacks = sum(outcome.used_fallback for outcome in outcomes)
        rest = count["failed"], count["crashed"], count["inapplicable"]
        terminalreporter.line(row(mode, len(outcomes), count["passed"], fallbacks, *rest))
