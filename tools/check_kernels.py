"""Builds kernels/ into the programs of test/c and test/cpp in unusual ways, and runs them."""

from __future__ import annotations

import argparse
import os
import platform
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import ninja
from build_kernels import COMPILE_FLAGS, KERNELS, ROOT, TARGETS

FOLDERS = ("host/runtime", "host/aclnn", "host/ops", "vision", "jpeg")


@dataclass(frozen=True)
class Variant:
    name: str
    flags: str
    compiler: str = os.environ.get("CXX", "c++")
    emulator: str = ""


VARIANTS = {
    "sanitize": (
        Variant("address", "-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all"),
        Variant("thread", "-O1 -g1 -fsanitize=thread"),
    ),
    "cross": (
        # Debian's cross toolchain has no libjpeg.
        Variant(
            "aarch64",
            "-O2 -ftree-vectorize -DWITHOUT_JPEG",
            "aarch64-linux-gnu-g++",
            "qemu-aarch64 -L /usr/aarch64-linux-gnu",
        ),
    ),
}


def build(variant: Variant, scratch: Path) -> None:
    with_jpeg = "-DWITHOUT_JPEG" not in variant.flags
    flags_in = {folder: target.flags for target in TARGETS for folder in target.folders}
    scratch.mkdir(parents=True, exist_ok=True)
    with (scratch / "build.ninja").open("w") as file:
        writer = ninja.Writer(file)  # type: ignore[arg-type]
        command = f"{variant.compiler} $flags {variant.flags} -pthread $in -o $out"
        writer.rule("compile", f"{command} -c -MMD -MF $out.d", "$out", "$out.d", deps="gcc")
        writer.rule("link", f"{command} {'-ljpeg' if with_jpeg else ''}", "$out")

        def compiled(folder: Path, pattern: str, *flags: str) -> list[str]:
            options = shlex.join((*flags, f"-I{KERNELS}", f"-I{KERNELS / 'include'}"))
            objects = []
            for source in sorted(folder.glob(pattern)):
                name = str(source.relative_to(ROOT).with_suffix(".o"))
                if with_jpeg or "jpeg" not in name:
                    objects.append(name)
                    writer.build(
                        [name], "compile", [str(source)], variables={"flags": ninja.escape(options)}
                    )
            return objects

        kernels = []
        for folder in FOLDERS:
            kernels += compiled(KERNELS / folder, "*.cpp", *COMPILE_FLAGS, *flags_in[folder])
        c = compiled(ROOT / "test/c", "*.c", "-xc", "-std=c99")
        cpp = compiled(ROOT / "test/cpp", "*.cpp", *COMPILE_FLAGS, "-ffp-contract=off")
        writer.build(["c"], "link", c + kernels)
        writer.build(["cpp"], "link", cpp + kernels)
    run([str(Path(ninja.BIN_DIR, "ninja")), "-C", str(scratch)])


def run(command: list[str], **variables: str) -> None:
    if subprocess.run(command, env={**os.environ, **variables}, check=False).returncode:
        sys.exit(f"Failed: {shlex.join(command)}")


def check(variant: Variant) -> None:
    for tool in filter(None, (variant.compiler, variant.emulator)):
        if not shutil.which(name := shlex.split(tool)[0]):
            sys.exit(f"No {name}: run `apt install g++ g++-aarch64-linux-gnu qemu-user`.")
    scratch = ROOT / "build" / variant.name
    build(variant, scratch)
    # Only x86-64 picks its vector code at run time.
    has_two_paths = platform.machine() == "x86_64" and not variant.emulator
    for path in ("vector", "portable") if has_two_paths else ("vector",):
        for program in ("c", "cpp"):
            print(f"{variant.name}, {path} path, test/{program}: ", end="", flush=True)
            run(
                [*shlex.split(variant.emulator), str(scratch / program)],
                ATEN_CPU_CAPABILITY="default" if path == "portable" else "",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=VARIANTS)
    for chosen in VARIANTS[parser.parse_args().kind]:
        check(chosen)
