"""Builds all of kernels/ in unusual ways, each into its own folder of build/, and runs tests there."""

from __future__ import annotations

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import ninja

sys.path.append(str(Path(__file__).parents[1]))
from build_kernels import COMPILE_FLAGS, CORE, KERNELS, ROOT, build

# Debian's cross toolchain has no libjpeg, and its arm64 package can force an upgrade of libc.
ARM_JPEG = ROOT / "build" / "aarch64-jpeg"
SUPPRESSIONS = Path(__file__).resolve().with_name("thread_sanitizer.supp")
# What test/c and test/cpp call.
LIBRARIES = (CORE, "_ops/libascend_jpeg.so", "_vision/libvision.so")


@dataclass(frozen=True)
class Variant:
    name: str
    flags: str
    compiler: str = os.environ.get("CXX", "c++")
    emulator: str = ""
    # Python is not instrumented, so the sanitizer's library is preloaded, with these variables.
    preload: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    # Of test/support/matrix.py. They reach the launcher and the bridge, which test/c cannot.
    configurations: tuple[str, ...] = ()

    @property
    def scratch(self) -> Path:
        return ROOT / "build" / self.name


VARIANTS = (
    Variant(
        "address",
        "-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all",
        preload="libasan.so",
        # Python and torch free little at exit.
        variables={"ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"},
        configurations=("address", "address-queue2"),
    ),
    Variant(
        "thread",
        "-O0 -g1 -fsanitize=thread",
        preload="libtsan.so",
        variables={"TSAN_OPTIONS": f"halt_on_error=1 suppressions='{SUPPRESSIONS}'"},
        configurations=("thread",),
    ),
    Variant(
        "aarch64",
        "",
        f"aarch64-linux-gnu-g++ -isystem {ARM_JPEG}/include -L{ARM_JPEG}/lib",
        f"qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH={ARM_JPEG}/lib",
    ),
)


def run(command: list[str], cwd: Path | None = None, **variables: str) -> None:
    if subprocess.run(command, cwd=cwd, env={**os.environ, **variables}, check=False).returncode:
        sys.exit(f"Failed: {shlex.join(command)}")


def build_package(variant: Variant) -> None:
    for name in ("torch_ascend_ops", "_torch_ascend_ops_boot"):
        built = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(ROOT / name, variant.scratch / name, ignore=built, dirs_exist_ok=True)
    os.environ.update(CXX=variant.compiler, CXXFLAGS=variant.flags)
    build(variant.scratch / "torch_ascend_ops", variant.scratch / "kernels")


def build_programs(variant: Variant) -> None:
    libraries = [variant.scratch / "torch_ascend_ops" / library for library in LIBRARIES]
    search = shlex.join(f"-Wl,-rpath,{library.parent}" for library in libraries)
    with (variant.scratch / "build.ninja").open("w") as file:
        writer = ninja.Writer(file)  # type: ignore[arg-type]
        command = f"{variant.compiler} $flags {variant.flags} -pthread $in -o $out"
        writer.rule("compile", f"{command} -c -MMD -MF $out.d", "$out", "$out.d", deps="gcc")
        writer.rule("link", f"{command} -ljpeg {ninja.escape(search)}", "$out")
        for program, flags in (
            ("c", ("-xc", "-std=c99")),
            ("cpp", (*COMPILE_FLAGS, "-ffp-contract=off")),
        ):
            options = ninja.escape(shlex.join((*flags, f"-I{KERNELS}", f"-I{KERNELS / 'include'}")))
            sources = sorted((ROOT / "test" / program).glob(f"*.{program}"))
            objects = [f"{source.name}.o" for source in sources]
            for source, name in zip(sources, objects, strict=True):
                writer.build([name], "compile", [str(source)], variables={"flags": options})
            writer.build([program], "link", [*objects, *map(str, libraries)])
    run([str(Path(ninja.BIN_DIR, "ninja")), "-C", str(variant.scratch)], MAKEFLAGS="")


def run_programs(variant: Variant) -> None:
    # Only x86-64 picks its vector code at run time.
    has_paths = platform.machine() == "x86_64" and not variant.emulator
    has_avx512 = has_paths and "avx512_vnni" in Path("/proc/cpuinfo").read_text()
    paths = {"widest": ""} | ({"portable": "default"} if has_paths else {})
    for path, capability in (paths | ({"AVX2": "avx2"} if has_avx512 else {})).items():
        for program in ("c", "cpp"):
            print(f"{variant.name}, {path} path, test/{program}: ", end="", flush=True)
            run(
                [*shlex.split(variant.emulator), str(variant.scratch / program)],
                ATEN_CPU_CAPABILITY=capability,
            )


def run_python_tests(variant: Variant) -> None:
    def located(library: str) -> str:
        command = [*shlex.split(variant.compiler), f"-print-file-name={library}"]
        return subprocess.check_output(command, text=True).strip()

    for name in variant.configurations:
        print(f"Configuration {name}:", flush=True)
        run(
            # With -s, a report is not swallowed.
            [sys.executable, "-m", "pytest", "-qs", f"--matrix={name}", str(ROOT / "test")],
            cwd=variant.scratch,
            PYTHONPATH=str(variant.scratch),
            # The sanitizer looks for the C++ library's functions as it starts.
            LD_PRELOAD=f"{located(variant.preload)} {located('libstdc++.so')}",
            OMP_NUM_THREADS="1",
            **variant.variables,
        )


def require(command: str) -> None:
    if not shutil.which(name := shlex.split(command)[0]):
        sys.exit(f"No {name}: docs/contributing.md lists what this check needs.")


def fetch_arm_jpeg() -> None:
    if not (ARM_JPEG / "lib/libjpeg.so").exists():
        require("micromamba")
        options = ["--yes", "--quiet", "--no-deps", "--platform=linux-aarch64", "-cconda-forge"]
        run(["micromamba", "create", *options, f"--prefix={ARM_JPEG}", "libjpeg-turbo"])


def check(variant: Variant) -> None:
    require(variant.compiler)
    if variant.emulator:
        require(variant.emulator)
        fetch_arm_jpeg()
    build_package(variant)
    build_programs(variant)
    run_programs(variant)
    run_python_tests(variant)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    by_name = {variant.name: variant for variant in VARIANTS}
    parser.add_argument("variant", choices=by_name)
    check(by_name[parser.parse_args().variant])
