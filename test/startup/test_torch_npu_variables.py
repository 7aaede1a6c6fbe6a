"""torch_npu's own environment variables: each works or gives a plain error, and the exit is clean.

A process costs seconds, so each one here carries many variables.
"""

from pathlib import Path

import pytest
import torch

from _torch_ascend_ops_boot import torch_npu_variables
from support import run_python

pytestmark = pytest.mark.skipif(torch.__version__ < "2.14", reason="these are 2.14's variables")

PRELUDE = f"import os, sys, torch; sys.path.append({str(Path(__file__).parent)!r}); import workload"

GROUPS = {
    "compatible": """
        TORCH_NPU_USE_COMPATIBLE_IMPL=1 ASCEND_LAUNCH_BLOCKING=1 COMBINED_ENABLE=1 RANK=1
        ASCEND_GLOBAL_LOG_LEVEL=0 ACL_OP_INIT_MODE=0 ACL_DEVICE_SYNC_TIMEOUT=100
        STREAMS_PER_DEVICE=8 OOM_SNAPSHOT_ENABLE=1 TORCH_NPU_COMPACT_ERROR_OUTPUT=1
        PYTORCH_NO_NPU_MEMORY_CACHING=1 INF_NAN_MODE_ENABLE=0 INF_NAN_MODE_FORCE_DISABLE=1
        TORCH_NPU_DEVICE_CAPABILITY=8.0 PYTORCH_HAL_BASED_NPU_CHECK=1 NPU_DEVICE_LIMIT=12,24
    """,
    "tuned": """
        TASK_QUEUE_ENABLE=2 PER_STREAM_QUEUE=1 TORCH_NPU_LAZY_FUSION=True
        CPU_AFFINITY_CONF=2,npu_affine:1,lazy_bind:0 MULTI_STREAM_MEMORY_REUSE=2
        TORCH_ASCEND_OPS_SOC=Ascend950PR TORCH_NPU_USE_COMPATIBLE_IMPL=1
        TORCH_NPU_LEGACY_IMPL_LIST=randomness
        PYTORCH_NPU_ALLOC_CONF=expandable_segments:True,pin_memory_expandable_segments:True
    """,
}


@pytest.mark.parametrize("group", GROUPS)
def test_variables_that_work(group, tmp_path):
    variables = dict(each.split("=") for each in GROUPS[group].split())
    result = run_python(
        f"{PRELUDE}; kept = workload.run(); print('done')", cwd=tmp_path, **variables
    )
    assert result.stdout == "done\n"
    assert "Failed to find function" not in result.stderr


def test_bad_values_are_refused_by_every_way_of_starting_and_can_be_mended(tmp_path):
    code = f"""
        {PRELUDE}
        starts = [
            lambda: torch.ones(2).npu(),
            lambda: torch.ones(2, device="npu"),
            lambda: torch.ones(2).pin_memory(),
            lambda: torch.npu.set_device(0),
        ]
        # torch_npu reads the allocator's options until they are valid, so they come first.
        for name, value in [
            ("PYTORCH_NPU_ALLOC_CONF", "expandable_segments:yes"),
            ("PYTORCH_ALLOC_CONF", "base_addr_aligned_kb:99"),
            ("ACL_DEVICE_SYNC_TIMEOUT", "0"),
            ("ASCEND_RT_VISIBLE_DEVICES", ""),
            ("INF_NAN_MODE_ENABLE", "0"),
            ("TASK_QUEUE_ENABLE", "3"),
        ]:
            os.environ[name] = value
            for start in starts:
                try:
                    start()
                except (RuntimeError, ValueError) as error:
                    # Pinning parses the allocator's options before it starts the device.
                    parsed_first = "ALLOC" in name and start is starts[2]
                    assert parsed_first or f"{{name}} is {{value!r}}" in str(error), error
                else:
                    sys.exit(f"{{name}} was accepted")
            del os.environ[name]
        kept = workload.run()
        print("done")
    """
    result = run_python(code, cwd=tmp_path, TORCH_ASCEND_OPS_SOC=None, TASK_QUEUE_ENABLE=None)
    assert result.stdout == "done\n"


def test_a_bad_log_level_leaves_torch_without_the_device():
    result = run_python("import torch; print(hasattr(torch, 'npu'))", ASCEND_GLOBAL_LOG_LEVEL=5)
    assert result.stdout == "False\n"
    assert "ASCEND_GLOBAL_LOG_LEVEL is '5'" in result.stderr


def test_an_emulated_card_has_no_interrupts_to_bind(monkeypatch):
    # As root, torch_npu would stop the machine's irqbalance service. So no process tries this one.
    variables = {"CPU_AFFINITY_CONF": "mode:1,bind_irq:1,npu0:0-1"}
    monkeypatch.setattr("os.environ", variables)
    torch_npu_variables.ignore_card_topology()
    assert variables == {"CPU_AFFINITY_CONF": "mode:1,bind_irq:0,npu0:0-1"}
