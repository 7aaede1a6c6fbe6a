"""Installs the last commit from each kind of source into a new environment, uses it, and uninstalls."""

from __future__ import annotations

import argparse
import importlib.metadata
import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path

from user_environment import CheckError, Environment, clone, require

OURS = re.compile(r"torch[-_]ascend[-_]ops")

# Needs no extra. It reaches each dependency, files behind symbolic links, and entry points.
WITHOUT_EXTRAS = """
import importlib.resources, torch, accdata.pipeline, torch_ascend_ops
import torch_ascend_ops._codegen.header, torch_ascend_ops._codegen.parse
assert (importlib.resources.files("torch_ascend_ops") / "native_functions.yaml").read_text()
torch_ascend_ops.qwen2vl_preprocess(torch.zeros(56, 56, 3, dtype=torch.uint8))
fill = torch.compile(lambda x: x.masked_fill(x > 0, 5), backend="ascend")
assert fill(torch.arange(2.0).npu()).tolist() == [0, 5]
"""


def build_distributions(checkout: Path, folder: Path) -> tuple[Path, Path]:
    """The sdist, and the wheel as auditwheel repairs it."""
    tools = Environment.create(folder / "env")
    tools.install("build", "auditwheel", "patchelf")
    tools.run("python", "-m", "build", "--outdir", folder, checkout)
    (sdist,), (built,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    tools.run("auditwheel", "repair", "--wheel-dir", folder / "repaired", built)
    (wheel,) = folder.glob("repaired/*manylinux*.whl")

    before, after = (set(zipfile.ZipFile(each).namelist()) for each in (built, wheel))
    require(before <= after, f"auditwheel dropped {before - after}")
    # torch_npu finds our libraries by name, so none may be copied under another.
    bundled = [Path(name).name for name in after - before if ".so" in name]
    require([name.partition("-")[0] for name in bundled] == ["libjpeg"], f"it bundles {bundled}")
    strangers = {name for name in after if not OURS.search(name.partition("/")[0])}
    require(not strangers, f"the wheel installs {strangers} outside our names")
    print(f"{wheel.name} passes auditwheel, and bundles {bundled[0]}", flush=True)
    return sdist, wheel


def strays(user: Environment) -> set[Path]:
    """What bears our name, and the files that no installed package owns."""
    owned = {
        os.path.normpath(str(file.locate()))
        for package in importlib.metadata.distributions(path=[str(user.site_packages)])
        for file in package.files or ()
    }
    return {
        path
        for path in user.prefix.rglob("*")
        if OURS.search(path.name)
        or (str(path) not in owned and path.suffix != ".pyc" and not path.is_dir())
    }


def check_source(user: Environment, installs: list[list[str]], checkout: Path) -> None:
    before = strays(user)
    for arguments in installs:
        user.install(*arguments)
        user.run("python", "-c", WITHOUT_EXTRAS)
    examples = re.findall(
        r"^```python\n(.*?)^```", (checkout / "README.md").read_text(), re.M | re.S
    )
    require(examples, "the README has no Python example")
    user.run("python", "-c", "\n".join([*examples, "import torchvision_npu"]))
    # Where users stand when they have just installed it.
    user.run("torch-ascend-ops", "doctor", "--compare", cwd=checkout)
    user.run("pip", "uninstall", "--yes", "torch_ascend_ops")
    left = strays(user) - before
    require(not left, f"uninstalling left {sorted(map(str, left))}")


def main(scratch: Path) -> None:
    kinds = ("wheel", "sdist", "git", "editable")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds)
    chosen = parser.parse_args().only

    checkout = clone(scratch / "checkout")
    sdist, wheel = build_distributions(checkout, scratch / "tools")
    installs = {
        # First without the extra, whose own dependencies could hide one that we do not declare.
        "wheel": [[str(wheel)], [f"{wheel}[vision]"]],
        "sdist": [[f"{sdist}[vision]"]],
        # Older releases of pip, such as 23.2, refuse a URL with no host.
        "git": [[f"torch_ascend_ops[vision] @ git+file://localhost{checkout}"]],
        "editable": [["--editable", f"{checkout}[vision]"]],
    }
    for kind in chosen:
        # One at a time, since each takes 6 GB.
        with tempfile.TemporaryDirectory(dir=scratch) as prefix:
            check_source(Environment.create(Path(prefix)), installs[kind], checkout)
        print(f"{kind}: the README's examples run, and uninstalling leaves nothing", flush=True)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory(prefix="install-check-") as folder:
            main(Path(folder))
    except CheckError as error:
        sys.exit(f"FAILED: {error}")
