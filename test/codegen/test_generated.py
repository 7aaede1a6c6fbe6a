import sys

from support import ROOT, run


def test_generated_files_are_current():
    result = run([sys.executable, ROOT / "tools" / "generate.py", "--check"], check=False)
    assert (result.returncode, result.stderr) == (0, "")
