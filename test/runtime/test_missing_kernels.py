"""Kernels that the host runtime lacks: their list, their error, and users' functions for them."""

import ast
import ctypes
import re
import sys

from _torch_ascend_ops_boot.libraries import HOST_FOLDER
from support import ROOT, run
from torch_ascend_ops._cann import prototypes
from torch_ascend_ops._cann.c_types import read_stored
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS, load_kernels
from torch_ascend_ops.host.dispatch.missing import function_to_write

KNOWN = [each for each in map(prototypes.prototype_of, prototypes.names()) if each]

# It has more integer parameters than there are registers for, and a float.
CONFTEST = """
import torch
import torch_ascend_ops

@torch_ascend_ops.host_kernel("aclnnObfuscationSetupV2")
def setup(to_close, dtype, hidden, rank, model_seed, data_seed, command, threads, coefficient):
    digits = [hidden, rank, model_seed, data_seed, command, threads, int(coefficient * 10)]
    return torch.tensor([int("".join(map(str, digits)))], dtype=torch.int32)
"""

USERS_TESTS = """
import re

import pytest
import torch
import torch_npu

import torch_ascend_ops

def test_conftest():
    options = {"model_obf_seed_id": 6, "data_obf_seed_id": 7, "thread_num": 3}
    with torch_ascend_ops.trace() as calls:
        fd = torch_npu.npu.obfuscation_initialize(
            9, 2, 1, data_type=torch.float16, obf_coefficient=0.5, **options
        )
    assert fd.tolist() == [9267135]
    assert [call.name for call in calls] == ["aclnnObfuscationSetupV2"]

def test_pasting_the_error():
    three, x = torch.tensor([3], dtype=torch.int32).npu(), torch.tensor([1.0, 2.0]).npu()
    with pytest.raises(RuntimeError, match="aclnnObfuscationCalculateV2: .* no kernel") as error:
        torch_npu.npu.obfuscation_calculate(three, x, three)
    shown = re.search(r"^@torch_ascend_ops.*?return y$", str(error.value), re.S | re.M)[0]
    for body, expected in [("y = x * param", [3, 6]), ("y = x + fd", [4, 5])]:
        exec(shown.replace("...", body))
        assert torch_npu.npu.obfuscation_calculate(three, x, three).tolist() == expected
    exec(shown.replace("...", "y = x[:1]"))
    with pytest.raises(RuntimeError, match=r"\\[1\\] for y, which torch_npu makes torch.float32"):
        torch_npu.npu.obfuscation_calculate(three, x, three)
"""


def test_a_users_function_serves_torch_npus_call(tmp_path):
    (tmp_path / "conftest.py").write_text(CONFTEST)
    (tmp_path / "test_users.py").write_text(USERS_TESTS)
    assert "2 passed" in run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path).stdout


def test_every_function_shown_is_python_and_has_every_parameter():
    for prototype in KNOWN:
        (function,) = ast.parse(function_to_write(prototype)).body
        names = {argument.arg for argument in function.args.args}
        assert len(names) + len(prototype.results) == len(prototype.parameters), prototype.name


def test_the_prototypes_agree_with_the_kernels():
    load_kernels()
    for prototype in KNOWN:
        c_types = [read_stored(stored)[0] for stored, _ in prototype.parameters]
        if kernel := ACLNN_KERNELS.get(prototype.name):
            assert c_types == [each.c_type for each in kernel.parameters], prototype.name


def test_the_page_says_missing_of_just_what_the_library_lacks():
    library = ctypes.CDLL(str(HOST_FOLDER / "libopapi.so"))
    rows = re.findall(r"^\| (acl\w+) \| (.*) \|$", (ROOT / "docs/kernels.md").read_text(), re.M)
    assert [name for name, _ in rows] == prototypes.names()
    assert {name for name, state in rows if state.startswith("missing")} == {
        name for name, _ in rows if not hasattr(library, name)
    }


def test_every_reason_is_about_a_known_name():
    rows = (ROOT / "kernels/host/missing/reasons.tsv").read_text().splitlines()[1:]
    assert {row.partition("\t")[0] for row in rows} <= set(prototypes.names())
