"""Installs the last commit beside other releases of torch and torch_npu, and runs quick tests there."""

from __future__ import annotations

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from user_environment import CheckError, Environment, clone, require


class Pair(NamedTuple):
    torch: str
    torch_npu: str
    python: str


# docs/install.md lists these.
PAIRS = {
    "2.9": Pair("2.9.0", "2.9.0", "3.10"),
    "2.10": Pair("2.10.0", "2.10.0", "3.10"),
    "2.11": Pair("2.11.0", "2.11.0", "3.12"),
    "2.12": Pair("2.12.0", "2.12.0", "3.12"),
    "2.13": Pair("2.13.0", "2.13.0", "3.11"),
}
# None needs torchvision, which does not import beside every build of torch.
QUEUE_TESTS = ("launcher/test_launcher.py", "compile/test_plans.py")
OTHER_TESTS = (
    "operators/test_masked_fill.py",
    "operators/test_reduce.py",
    "codegen/test_load_ops.py",
    "manual/test_tour.py",
)


def make_environment(pair: Pair, prefix: Path) -> Environment:
    python = f"python{pair.python}"
    require(shutil.which(python), f"{python} is not on PATH")
    user = Environment.create(prefix, python)
    user.install(f"torch=={pair.torch}")
    # Some releases pin a `+cpu` build of torch, which PyPI does not have.
    user.install("--no-deps", f"torch_npu=={pair.torch_npu}")
    return user


def installed_pair(user: Environment) -> dict[str, int]:
    """Each one's name and version, and when it was installed: pip could put the same one back."""
    records = [
        *user.site_packages.glob("torch-*/RECORD"),
        *user.site_packages.glob("torch_npu-*/RECORD"),
    ]
    require(len(records) == 2, f"{user.prefix} does not hold both torch and torch_npu")
    return {record.parent.stem: record.stat().st_mtime_ns for record in records}


def run_tests(user: Environment, checkout: Path, names: tuple[str, ...], queue_mode: str) -> None:
    files = (checkout / "test" / name for name in names)
    options = ("-q", "--tb=short", "--disable-warnings")
    output = user.run("pytest", *options, *files, TASK_QUEUE_ENABLE=queue_mode)
    print(f"  TASK_QUEUE_ENABLE={queue_mode}: {output.splitlines()[-1]}", flush=True)


def check(user: Environment, checkout: Path) -> None:
    before = installed_pair(user)
    print(*before, user.site_packages.parent.name, sep=", ", flush=True)
    user.install(f"{checkout}[vision,testing]")
    after = installed_pair(user)
    require(after == before, f"installing us changed {before} to {after}")
    print("  installed, with torch and torch_npu untouched", flush=True)
    report = user.run("torch-ascend-ops", "doctor", "--compare")
    oracle = "torchvision" if "from torchvision" in report else "the CPU, without torchvision"
    print(f"  doctor --compare agrees with {oracle}", flush=True)
    run_tests(user, checkout, QUEUE_TESTS + OTHER_TESTS, "0")
    for mode in "12":
        run_tests(user, checkout, QUEUE_TESTS, mode)


def passes(target: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="version-check-") as scratch:
        try:
            if target in PAIRS:
                user = make_environment(PAIRS[target], Path(scratch, "env"))
            else:
                user = Environment(Path(target))
            check(user, clone(Path(scratch, "checkout")))
        except CheckError as error:
            print(f"{target} FAILED: {error}", flush=True)
            return False
    return True


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets",
        nargs="*",
        default=list(PAIRS),
        metavar="TARGET",
        help=f"one of {', '.join(PAIRS)}, for a temporary environment; or the folder of a virtual "
        "environment that holds a pair, where we stay installed",
    )
    targets = parser.parse_args().targets
    for target in targets:
        if target not in PAIRS and not Path(target, "pyvenv.cfg").exists():
            parser.error(f"{target} is neither a listed release nor a virtual environment")
    failed = [target for target in targets if not passes(target)]
    return f"FAILED: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main())
