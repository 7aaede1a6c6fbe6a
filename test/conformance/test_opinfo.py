"""Every sample of an OpInfo entry gives on the NPU what it gives on the CPU.

    pytest test/conformance                      # a quick seeded slice
    pytest test/conformance --full-conformance   # everything
    pytest test/conformance -q --entries 'add|div.*|nn.functional.conv.*' --modes float32,gradients

`--entries` is a regular expression for the whole name, variant included (`div.floor_rounding`).
The modes are float32, gradients, float16, bfloat16 and int64.
"""

import pytest

from conformance import expectations
from conformance.expectations import EXCUSES


def test_entry(entry, mode, run_entry):
    outcome, excuse = run_entry(entry, mode), EXCUSES.get((entry, mode))
    if outcome.status == "failed" and excuse:
        pytest.xfail(f"{excuse.cause}: {excuse.reason}")
    if outcome.status in ("failed", "crashed"):
        pytest.fail(outcome.detail, pytrace=False)
    if excuse:
        pytest.fail(f"{outcome.status}, but listed in {expectations.PATH.name}", pytrace=False)
    if outcome.status == "inapplicable":
        pytest.skip(outcome.detail)


def test_every_expected_failure_has_a_cause():
    assert [key for key, excuse in EXCUSES.items() if excuse.cause not in expectations.CAUSES] == []
