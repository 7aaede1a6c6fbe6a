"""Emits this project's property test of each of its own entries."""

from __future__ import annotations

from .. import pysource as py
from ..model import OperatorFile
from ..names import Names
from .module import GENERATED_MARK


def test_module(file: OperatorFile) -> str:
    names = Names(file)
    head = (
        f"# Generated from {py.quoted(file.name)}{GENERATED_MARK}\n"
        "# fmt: off\n"
        "from support.references import check_entry\n"
    )
    tests = (
        f"def test_{names.public(entry)}():\n    check_entry({py.quoted(entry.qualified_name)})\n"
        for entry in file.entries
    )
    return "\n\n".join([head, *tests])
