import random
import re
from collections import Counter

import pytest

from conformance import MODES, expectations
from conformance.worker import Outcome, Worker

_SLICE_ONE_IN = 25

_worker = Worker()
_outcomes = {}


def pytest_addoption(parser):
    group = parser.getgroup("conformance")
    group.addoption("--full-conformance", action="store_true", help="run every OpInfo entry")
    group.addoption("--entries", metavar="REGEX", help="run the entries whose whole name matches")
    group.addoption("--findings", action="store_true", help="list those of the entries that pass")
    group.addoption("--modes", default=",".join(MODES), help="default: %(default)s")
    group.addoption(
        "--refresh-expected-failures",
        action="store_true",
        help="rewrite expected_failures.tsv from the entries that ran",
    )


def _is_in_slice(case):
    # Whether a rounding difference passes the tolerance depends on the processor.
    excuse = expectations.EXCUSES.get(case)
    is_steady = excuse is None or not excuse.reason.startswith("rounding")
    # Seeded by name, so that another torch's entries do not reshuffle it.
    return is_steady and random.Random(" ".join(case)).random() < 1 / _SLICE_ONE_IN


def pytest_generate_tests(metafunc):
    if "entry" not in metafunc.fixturenames:
        return
    option = metafunc.config.getoption
    pattern, modes = option("--entries"), option("--modes").split(",")
    names = [name for name in _worker.names() if re.fullmatch(pattern or ".*", name)]
    if not names or not set(modes) <= set(MODES):
        raise pytest.UsageError(f"--entries must match a name, and --modes be among {MODES}")
    cases = [(name, mode) for name in names for mode in modes]
    if not pattern and not option("--full-conformance"):
        cases = list(filter(_is_in_slice, cases))
    metafunc.parametrize(("entry", "mode"), cases)


@pytest.fixture
def worker():
    return _worker


@pytest.fixture
def run_entry(record_property):
    def run(entry, mode):
        outcome = _worker.check(entry, mode)
        record_property("conformance", (entry, mode, *outcome))
        return outcome

    return run


def pytest_runtest_logreport(report):
    """Outcomes travel in the reports, which reach the main process from pytest-xdist's too."""
    if recorded := dict(report.user_properties).get("conformance"):
        entry, mode, *fields = recorded
        _outcomes[entry, mode] = Outcome(*fields)


def pytest_sessionfinish(session):
    _worker.close()
    is_main = not hasattr(session.config, "workerinput")
    if is_main and session.config.getoption("--refresh-expected-failures"):
        expectations.refresh(_outcomes)


def pytest_terminal_summary(terminalreporter):
    if not _outcomes:
        return
    row = "{:<10}{:>9}{:>8}{:>19}{:>10}{:>8}{:>9}{:>14}".format
    terminalreporter.section("OpInfo conformance")
    terminalreporter.line(
        row(
            "mode",
            "entries",
            "passed",
            "(by CPU fallback)",
            "strictly",
            "failed",
            "crashed",
            "inapplicable",
        )
    )
    for mode in MODES:
        outcomes = [outcome for key, outcome in _outcomes.items() if key[1] == mode]
        count = Counter(outcome.status for outcome in outcomes)
        fallbacks = sum(outcome.used_fallback for outcome in outcomes)
        strictly = count["passed"] - sum(bool(outcome.findings) for outcome in outcomes)
        rest = strictly, count["failed"], count["crashed"], count["inapplicable"]
        terminalreporter.line(row(mode, len(outcomes), count["passed"], fallbacks, *rest))
    if terminalreporter.config.getoption("--findings"):
        for (entry, mode), outcome in _outcomes.items():
            for finding in outcome.findings:
                terminalreporter.line(f"{entry} in {mode}: {finding}")
