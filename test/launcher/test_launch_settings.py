"""Our launches tell CANN all that torch_npu's do. The cases are in spied/."""

import os
import shlex
import sys

import pytest

from support import ROOT, run, run_python

IN_MATRIX = pytest.mark.matrix("subprocess", only=True)


@pytest.fixture(scope="module")
def spied_cann(cann):
    """The spy is libascendcl.so, and a vendor's library too, so that every look-up finds it."""
    folder, vendor = cann["LD_LIBRARY_PATH"], cann["ASCEND_HOME_PATH"] / "vendor"
    spy = folder / "libascendcl.so"
    command = [*shlex.split(os.environ.get("CC", "cc")), "-shared", "-fPIC", "-o", spy]
    command += [ROOT / "test/launcher/spied/spy.c", f"-I{ROOT}/kernels/include", f"-L{folder}"]
    run([*command, "-lascend_host", "-ldl", "-Wl,-soname,libascendcl.so"])
    # torch_npu 2.9 does not load without it.
    (folder / "libopapi.so").symlink_to("libopapi_math.so")
    (vendor / "op_api/lib").mkdir(parents=True)
    (vendor / "op_api/lib/libcust_opapi.so").symlink_to(spy)
    return {**cann, "ASCEND_CUSTOM_OPP_PATH": vendor}


@pytest.mark.parametrize(
    ("queue", "blocking"),
    [(1, 0), pytest.param(0, 1, marks=IN_MATRIX), pytest.param(2, 0, marks=IN_MATRIX)],
)
def test_what_cann_is_told(spied_cann, tmp_path, queue, blocking):
    run(
        [sys.executable, "-m", "pytest", "-q", "--tb=short", ROOT / "test/launcher/spied/cases.py"],
        **spied_cann,
        TASK_QUEUE_ENABLE=queue,
        ASCEND_LAUNCH_BLOCKING=blocking,
        ACL_OP_COMPILER_CACHE_DIR=tmp_path,
    )


def test_aclop_can_be_switched_off():
    code = "import torch; x = torch.ones(4, 8).npu(); torch.ops.npu.npu_ciou(x, x, True, False)"
    assert "Acl op is disabled" in run_python(code, check=False, ACL_OP_INIT_MODE=2).stderr
