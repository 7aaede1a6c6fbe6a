"""HCCL's collectives, under torchrun with three ranks. The scenarios are in jobs/collectives.py."""

from pathlib import Path

import pytest

from support.ranks import check_passed, run_jobs, torchrun

pytestmark = pytest.mark.matrix("ascend950", "queue2")

RANKS = 3
SCENARIOS = (
    *("all_reduce", "rooted", "gather_and_scatter", "uneven", "pairs", "objects", "subgroups"),
    *("asynchronous", "opposite_orders", "limits", "in_kernels", "set_up"),
)


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collectives")
    run_jobs([*torchrun(RANKS), Path(__file__).parent / "jobs/collectives.py", folder, *SCENARIOS])
    return folder


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(outcomes, scenario):
    check_passed(outcomes, RANKS, scenario)
