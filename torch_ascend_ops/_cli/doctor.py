"""Check the installation, run a kernel, and name the remedy for each fault."""

from __future__ import annotations

import argparse
import importlib.metadata
import importlib.util
import platform
import signal
import subprocess
import sys

from _torch_ascend_ops_boot import integrity, libraries, lifecycle
from _torch_ascend_ops_boot.settings import read_settings
from _torch_ascend_ops_boot.versions import pair_fault, support_fault

from .. import __version__
from .._patches import listing

_PACKAGES = ("torch", "torch_npu", "torchvision")
# `pip install --no-deps` leaves these out.
_DEPENDENCIES = {
    "numpy": "numpy",
    "pyyaml": "yaml",
    "tree-sitter": "tree_sitter",
    "tree-sitter-c": "tree_sitter_c",
}
_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--compare",
        action="store_true",
        help="run our kernels, torch_npu's and the CPU's on the same inputs",
    )
    parser.add_argument(
        "--patches",
        action="store_true",
        help="list what we change in other libraries, and check nothing",
    )


def _version(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def _package_faults(versions: dict[str, str | None]) -> list[str]:
    torch, torch_npu = versions["torch"], versions["torch_npu"]
    if not torch:
        return ["torch is not installed. Run `pip install torch torch_npu`."]
    if fault := support_fault(torch) or pair_fault(torch, torch_npu):
        return [fault]
    missing = [
        name for name, module in _DEPENDENCIES.items() if not importlib.util.find_spec(module)
    ]
    return [f"{name} is not installed. Run `pip install {name}`." for name in missing]


def _runtime_faults() -> list[str]:
    try:
        runtime = lifecycle.chosen_runtime()
        print(f"{'runtime':<18}{runtime}")
        if runtime == "off":
            return ["TORCH_ASCEND_OPS_RUNTIME is off, so there is no npu device. Unset it."]
        read_settings()
        integrity.check_all_libraries()
        if runtime == "cann":
            libraries.check_cann_loads()
        else:
            libraries.load_host_runtime()
    except (ValueError, RuntimeError) as error:
        return [str(error)]
    except OSError as error:
        return [f"The host runtime does not load ({error}). Reinstall torch_ascend_ops."]
    return []


def _device_faults(*, compare: bool) -> list[str]:
    """In a process of its own, so that a crash in a library becomes a sentence."""
    command = [sys.executable, "-m", f"{__package__}._probe", *["--compare"] * compare]
    sys.stdout.flush()
    try:
        probe = subprocess.run(
            command, stderr=subprocess.PIPE, text=True, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return [f"The device did not answer in {_SECONDS} s. Check the card with `npu-smi info`."]
    if probe.returncode == 0:
        return []
    cause = probe.stderr.strip().rpartition("FAULT: ")[2]
    if probe.returncode < 0:
        cause = (
            f"Using the device ended in {signal.Signals(-probe.returncode).name}. Check that torch, "
            f"torch_npu and CANN are releases that belong together.\n{cause}"
        )
    return [cause]


def run(args: argparse.Namespace) -> int:
    if args.patches:
        print("\n".join(listing.lines()))
        return 0
    versions = {package: _version(package) for package in _PACKAGES}
    print(f"{'torch_ascend_ops':<18}{__version__}")
    print(f"{'Python':<18}{platform.python_version()} on {platform.machine()}")
    for package, version in versions.items():
        print(f"{package:<18}{version or 'not installed'}")
    faults = _package_faults(versions) + _runtime_faults() or _device_faults(compare=args.compare)
    for fault in faults:
        print(f"\nFAULT: {fault}")
    if not faults:
        print("\nNo fault found.")
    return int(bool(faults))
