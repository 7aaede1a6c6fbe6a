"""Adds to the standard build: the native libraries, the start-up hook, and the torch to ask for."""

import os
import runpy
import zipfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.command.editable_wheel import editable_wheel

ROOT = Path(__file__).resolve().parent
HOOK = "torch_ascend_ops.pth"


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildKernels(build_ext):
    def run(self) -> None:
        if os.environ.get("_TORCH_ASCEND_OPS_MAKE_BUILDS"):
            # The Makefile compiles the kernels itself, while pip installs torch.
            return
        builder = runpy.run_path(str(ROOT / "tools" / "build_kernels.py"))
        if self.editable_mode or self.inplace:
            builder["build_in_place"]()
        else:
            builder["build"](Path(self.build_lib, "torch_ascend_ops"), Path(self.build_temp))


class BuildPythonWithHook(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            self.copy_file(HOOK, str(Path(self.build_lib, HOOK)))


class EditableWheelWithHook(editable_wheel):
    def run(self) -> None:
        # A plain path entry: the default import finder costs every Python process milliseconds.
        self.mode = "compat"
        super().run()
        for wheel in Path(self.dist_dir).glob("*.whl"):
            with zipfile.ZipFile(wheel, "a") as archive:
                archive.write(HOOK)


def dependencies() -> list[str]:
    torch = runpy.run_path(str(ROOT / "tools/building/torch_requirements.py"))
    pair = torch["requirements"](*torch["installed_versions"]())
    return [*pair, "numpy", "pyyaml", "tree-sitter>=0.23", "tree-sitter-c", "tree-sitter-cpp"]


setup(
    install_requires=dependencies(),
    distclass=NativeDistribution,
    cmdclass={
        "build_ext": BuildKernels,
        "build_py": BuildPythonWithHook,
        "editable_wheel": EditableWheelWithHook,
    },
)
