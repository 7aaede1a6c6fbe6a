"""Turn an operator file into a Python module to check in, or draft an entry from a CANN header."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, help="the operator file, such as ops.yaml")
    source.add_argument(
        "--from-header", type=Path, metavar="HEADER", help="print a draft for a header's kernels"
    )
    source.add_argument("--schema", action="store_true", help="print the format's JSON Schema")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where to write; by default beside the file",
    )
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail if the module is stale"
    )


def _generate(file: Path, folder: Path, *, check: bool) -> int:
    from .._codegen.standalone import module_for, write_module

    target, text = module_for(file, folder)
    if target.exists() and target.read_text("utf-8", errors="replace") == text:
        return 0
    if check:
        print(f"{target} is stale: run this command without --check.", file=sys.stderr)
        return 1
    write_module(target, text)
    print(f"Wrote {target}")
    return 0


def run(args: argparse.Namespace) -> int:
    if not args.file and (args.output or args.check):
        print("-o and --check go with an operator file.", file=sys.stderr)
        return 2
    try:
        if args.schema:
            from .._codegen.json_schema import schema_text

            print(schema_text(), end="")
        elif args.from_header:
            from .._codegen.header import draft_file

            print(draft_file(args.from_header), end="")
        else:
            return _generate(args.file, args.output or args.file.parent, check=args.check)
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0
