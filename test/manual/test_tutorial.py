"""Follows docs/tutorial.md in an empty folder: saves its files, runs its commands, reads its output."""

import os
import re
import sys
from pathlib import Path

from support import ROOT, run

BLOCK = re.compile(r"(?:^`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def test_the_tutorial_works_as_written(tmp_path):
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    output, outputs_seen = "", 0
    for file, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if file:
            (tmp_path / file).write_text(text)
        elif language == "sh":
            output = run(["sh", "-ec", text], cwd=tmp_path, PATH=path).stdout
        else:
            assert text.strip() in output
            outputs_seen += 1
    assert outputs_seen == 3
