"""Check a Vision SDK preload file, and print what is loaded and what is skipped.

Warming lasts only within a process, so this command makes no other program quicker: call
torch_ascend_ops.preload(FILE) in that program. The exit status is 1 if the file is refused.
"""

from __future__ import annotations

import argparse
import sys

import torch_ascend_ops


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the JSON file")


def run(args: argparse.Namespace) -> int:
    try:
        print(torch_ascend_ops.preload(args.file))
    except (OSError, ValueError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
