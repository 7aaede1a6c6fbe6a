"""Real launchers run the scripts in jobs/. Each name is a function there, which checks its results."""

import sys
from pathlib import Path

import pytest

from support.ranks import LOOPBACK, check_passed, free_port, run_jobs, torchrun

JOBS = Path(__file__).parent / "jobs"
COLLECTIVES = (
    *("all_reduce", "rooted", "gather_and_scatter", "uneven", "pairs", "objects", "subgroups"),
    *("asynchronous", "opposite_orders", "limits", "disagreement", "coalesced", "in_kernels"),
    *("captured", "set_up"),
)
TRAINING = (
    *("ddp", "ddp_no_sync", "ddp_unused_parameters", "ddp_grad_scaler", "compiled_ddp"),
    *("sync_batch_norm", "fsdp1", "fsdp2", "tensor_parallel", "pipeline"),
)

slow = pytest.mark.matrix("subprocess", only=True)


@pytest.fixture
def check_job(tmp_path):
    def check(script, names, ranks, *launchers):
        arguments = JOBS / f"{script}.py", tmp_path, *names
        run_jobs(*([*launcher, *arguments] for launcher in launchers or [torchrun(ranks)]))
        check_passed(tmp_path, ranks, names)

    return check


@pytest.mark.matrix("ascend950")
def test_collectives_match_plain_formulas(check_job):
    check_job("collectives", COLLECTIVES, 3)


@slow
def test_one_rank_trains(check_job):
    check_job("training", TRAINING, 1)


@slow
def test_two_ranks_train_and_three_go_on_from_their_checkpoint(check_job):
    check_job("training", (*TRAINING, "save_checkpoint"), 2)
    check_job("training", (*TRAINING, "load_checkpoint"), 3)


@slow
def test_two_nodes_of_two_ranks_train_together(check_job, monkeypatch):
    # As on a card. The other jobs have the queue off.
    monkeypatch.setenv("TASK_QUEUE_ENABLE", "2")
    launcher = torchrun(2)
    nodes = ([*launcher, "--nnodes=2", f"--node-rank={node}"] for node in range(2))
    check_job("training", ("ddp", "two_by_two"), 4, *nodes)


@slow
def test_accelerate_trainer_and_transfer_to_npu_pick_hccl(check_job):
    launcher = (
        *(Path(sys.executable).parent / "accelerate", "launch", "--multi_gpu", "--num_processes=2"),
        *(f"--main_process_ip={LOOPBACK}", f"--main_process_port={free_port()}"),
    )
    check_job("libraries", ("accelerate", "trainer", "written_for_cuda"), 2, launcher)
