"""A program that never uses the npu gives what it gives with TORCH_ASCEND_OPS_RUNTIME=off."""

import json
import pickle
import re
import sys
from pathlib import Path

import pytest
import torch

from support import run, run_cli, run_python
from support.ranks import run_jobs

PROGRAMS = Path(__file__).with_name("cpu_programs.py")
# The second run must lower its own graphs. It may reuse the first one's C++ builds.
UNCACHED = {"TORCHINDUCTOR_FX_GRAPH_CACHE": 0, "TORCHINDUCTOR_AUTOGRAD_CACHE": 0}
NOTICE = "the npu device is emulated"

in_the_matrix = pytest.mark.matrix("subprocess", only=True)


def assert_same(file, reference, *, may_start=()):
    outcomes, expected = (pickle.loads(each.read_bytes()) for each in (file, reference))
    assert expected
    assert list(outcomes) == list(expected)
    if torch.__version__ < "2.14" and expected.get("convolution_on_meta", {}).get("error"):
        # This torch has no such kernel, even without us.
        del outcomes["convolution_on_meta"]
    for name, outcome in outcomes.items():
        assert not expected[name]["error"], expected[name]["error"]
        assert not outcome["error"], outcome["error"]
        if name in may_start:
            outcome["started"] = False
        assert outcome == expected[name], name


def compare(folder, *groups, may_start=()):
    for runtime in ("off", "host"):
        command = [sys.executable, PROGRAMS, folder / runtime, *groups]
        result = run(command, TORCH_ASCEND_OPS_RUNTIME=runtime, **UNCACHED)
    assert_same(folder / "host", folder / "off", may_start=may_start)
    return result.stderr


def test_torchs_own_features(tmp_path):
    assert "torch_ascend_ops" not in compare(tmp_path, "quick")


@in_the_matrix
def test_compilers_and_libraries(tmp_path):
    starting = (
        "trainer_on_the_cpu",
        "profiler_of_every_device",
        "forked_generator_and_pinned_batches",
    )
    stderr = compare(tmp_path, "compile", "libraries", "starting", may_start=starting)
    assert "with a card" not in stderr


def mended_calls(output):
    """The calls that `run` has reported, each at a line of the programs."""
    return set(re.findall(rf"{PROGRAMS}:\d+: (\S+): this works here", output))


def run_ranks(folder, runtime, *launchers):
    folder.mkdir()
    commands = [
        ["env", f"RANK={rank}", *launcher, PROGRAMS, folder / str(rank), "ranks"]
        for rank, launcher in enumerate(launchers)
    ]
    return run_jobs(*commands, TORCH_ASCEND_OPS_RUNTIME=runtime)


@in_the_matrix
def test_ranks_on_gloo_and_what_run_says_of_them(tmp_path):
    python, cli = [sys.executable], [Path(sys.executable).parent / "torch-ascend-ops", "run"]
    run_ranks(tmp_path / "off", "off", python, python)
    output = run_ranks(tmp_path / "host", "host", cli, python)
    for rank in "01":
        assert_same(tmp_path / "host" / rank, tmp_path / "off" / rank)
    assert mended_calls(output) == {"init_process_group", "torch.distributed.gather", "fully_shard"}


@in_the_matrix
def test_run_reports_what_would_fail_beside_a_card(tmp_path):
    outcomes = tmp_path / "outcomes"
    result = run_cli("run", "--json", PROGRAMS, outcomes, "quick", "compile", "libraries")
    assert not any(outcome["error"] for outcome in pickle.loads(outcomes.read_bytes()).values())
    assert {finding["kind"] for finding in json.loads(result.stdout)["findings"]} == {"cpu"}
    assert mended_calls(result.stderr) >= {
        *("Module.to", "torch.load", "torch.from_dlpack", "DataParallel", "torch.compile"),
        *("GEGLU", "RMSNorm", "sdpa_attention_forward"),
    }


@in_the_matrix
def test_an_npu_program_with_no_named_backend_has_no_findings(tmp_path):
    (script := tmp_path / "train.py").write_text("""
import torch, torch.distributed as dist

dist.init_process_group(store=dist.HashStore(), rank=0, world_size=1)
dist.all_reduce(x := torch.ones(2).npu())
dist.gather_object(0, [None])
copy = x.to("cpu", non_blocking=True)
dist.barrier()
assert copy.tolist() == [1, 1]
dist.destroy_process_group()
""")
    result = run_cli("run", "--races", "--json", script, GLOO_SOCKET_IFNAME="lo")
    assert json.loads(result.stdout)["findings"] == []


@in_the_matrix
def test_an_uncaught_exception_prints_no_error_code():
    result = run_python("import torch; raise ValueError", check=False)
    assert (result.returncode, result.stdout) == (1, "")


@in_the_matrix
def test_the_npu_works_after_work_on_the_cpu():
    """Here a module that we patch is the first to import torch, too."""
    result = run_python("""
        from transformers.integrations.sdpa_attention import sdpa_attention_forward
        import torch, threading

        q, bias = torch.randn(2, 1, 1, 4, 4, requires_grad=True)
        attended, _ = sdpa_attention_forward(torch.nn.Identity(), q, q, q, bias)
        expected = torch.nn.functional.scaled_dot_product_attention(q, q, q, bias)
        assert torch.equal(attended.transpose(1, 2), expected)
        attended.sum().backward()
        assert not torch.npu.is_initialized()

        @torch.compile(backend="eager", fullgraph=True)
        def on_the_current_stream():
            with torch.npu.stream(torch.npu.current_stream()):
                return torch.ones(2, device="npu")

        x = on_the_current_stream().requires_grad_()
        x.register_hook(lambda _: print(threading.current_thread() is threading.main_thread()))
        (x * 3).sum().backward()
        print(x.grad.tolist())
    """)
    assert result.stdout.splitlines() == ["False", "[3.0, 3.0]"]
    assert NOTICE in result.stderr


@in_the_matrix
def test_a_library_keeps_its_npu_branch_for_npu_tensors():
    from diffusers.models.activations import GEGLU

    import torch_ascend_ops

    layer, x = GEGLU(8, 8).npu(), torch.randn(4, 8).npu()
    with torch_ascend_ops.trace() as calls:
        layer(x)
    assert "aclnnGeGlu" in [call.name.removesuffix("V3") for call in calls]
