"""Finds the subcommands: each module beside this one has `add_arguments(parser)` and `run(args)`.

They import torch only inside `run`, so that help is quick and `doctor` survives a broken install.
"""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="torch-ascend-ops")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in sorted(file.stem for file in Path(__file__).parent.glob("*.py")):
        if name == "main" or name.startswith("_"):
            continue
        module = importlib.import_module(f"{__package__}.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run_command=module.run)
    args = parser.parse_args(argv)
    return args.run_command(args)


if __name__ == "__main__":
    sys.exit(main())
