"""Changes the files that test_run_files.py sets up, in every way, and reads the changes back."""

import mmap
import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

shared_memory, inherited_file, inherited_folder = sys.argv[1], *map(int, sys.argv[2:])
for name in ("overwritten", "sym", "hard", b"odd ,:\\\xff/file", "team/run/file", shared_memory):
    with open(name, "w") as file:
        file.write("new")
    assert Path(os.fsdecode(name)).read_text() == "new"
assert Path("target").read_text() == "new"
with open("appended", "a") as file:
    file.write("new")
assert Path("appended").read_text() == "realnew"
with open("mapped", "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
    memory[:1] = b"s"
assert Path("mapped").read_text() == "seal"
open("untouched", "r+").close()
os.truncate("truncated", 1)
os.chmod("chmodded", 0o600)
os.write(inherited_file, b"new")
assert Path("inherited").read_text() == "realnew"
os.unlink("unlinked", dir_fd=inherited_folder)
subprocess.run("echo new > by_child", shell=True, check=True)
multiprocessing.Lock()

shutil.rmtree("removed")
shutil.rmtree("team/old")
shutil.rmtree("remade")
os.mkdir("remade")
Path("remade/new").touch()
try:
    os.rename("renamed", "remade")
except OSError:
    Path("renamed").replace("moved")
assert Path("moved/deep/file").read_text() == "real"
assert not any(map(os.path.exists, ("renamed", "removed", "unlinked")))
os.mkdir("locked", 0)
print("done")
