"""tools/checks/check_huawei_tests.py, on a made-up checkout with one test of each outcome."""

import sys

import pytest

from support import ROOT, run

TESTS = """
import os, unittest, torch

class Cases(unittest.TestCase):
    def test_a_crashes(self):
        os._exit(3)

    def test_b_passes(self):
        assert torch.ones(2).npu().sum().item() == 2

    def test_c_fails_in_part(self):
        for each in range(2):
            with self.subTest(each):
                assert each, "the cause"

    @unittest.skip("")
    def test_d_skips(self):
        pass

class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise ValueError("no fixture")

    def test_never_runs(self):
        pass
"""


@pytest.mark.matrix("subprocess", only=True)
def test_each_outcome_is_counted(tmp_path):
    folder = tmp_path / "test/npu"
    folder.mkdir(parents=True)
    (folder / "test_mixed.py").write_text(TESTS)
    (folder / "test_broken.py").write_text("import no_such_module")
    tool = ROOT / "tools/checks/check_huawei_tests.py"
    output = run([sys.executable, tool, tmp_path, "test_mixed.py", "test_broken.py"]).stdout
    assert output.endswith("| npu | 1 | 5 | 20.0% | 1 | 1 | 0 |\n")
    for cause in ("crash: test_mixed.py", "the cause", "no fixture", "no_such_module"):
        assert cause in output
