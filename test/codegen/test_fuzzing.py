"""Damaged operator files and preload files: each is read, or refused with its place."""

import collections
import json
import random
import re

import pytest

from support import ROOT
from torch_ascend_ops import preload
from torch_ascend_ops._codegen.emit.module import standalone_module
from torch_ascend_ops._codegen.parse import parse_file
from torch_ascend_ops._codegen.source import OperatorFileError

ODD_TOKENS = (
    *(
        "",
        "null",
        "true",
        "-1",
        "0",
        "1e999",
        ".nan",
        "9" * 30,
        "0x",
        "0b_",
        "2024-13-45",
        "lambda",
    ),
    *("[]", "{}", "[[]]", '""', "é", "²", "\\ud800", "\0", "\t", "\n", "&a ", "*a", "<<: ", "? "),
    *"()[]{}:,;*!?=.-\"'#",
)


def damaged(text, rng):
    """A few tokens are replaced by odd ones or by others of the text, or a line is moved."""
    if rng.random() < 0.2:
        lines = text.splitlines(keepends=True)
        line = lines.pop(rng.randrange(len(lines)))
        lines.insert(rng.randrange(len(lines)), line * rng.randrange(3))
        return "".join(lines)
    tokens = re.findall(r"\w+|\s+|.", text)
    words = [index for index, token in enumerate(tokens) if token[0].isalnum()]
    for _ in range(rng.choice([1, 1, 2])):
        index = rng.choice(words) if rng.random() < 0.8 else rng.randrange(len(tokens))
        tokens[index] = rng.choice([tokens[rng.choice(words)], rng.choice(ODD_TOKENS)])
    return "".join(tokens)


def check_fuzzed(text, path, read, refusal, rounds):
    rng, outcomes = random.Random(0), collections.Counter()
    for _ in range(rounds):
        path.write_text(damaged(text, rng), "utf-8")
        try:
            read(path)
            outcomes["read"] += 1
        except refusal as error:
            outcomes["refused" if str(error).startswith(f"{path}:") else repr(error)] += 1
    assert set(outcomes) == {"read", "refused"}


@pytest.mark.parametrize("seed", ["examples/operators/ops.yaml", "test/frozen/v1/ops.yaml"])
def test_operator_files(tmp_path, seed):
    def read(path):
        compile(standalone_module(parse_file(path), {}, path.name), "generated", "exec")

    text = re.sub(r"(?m)^ *#.*\n", "", (ROOT / seed).read_text())
    check_fuzzed(text, tmp_path / "ops.yaml", read, OperatorFileError, rounds=250)


def test_preload_files(tmp_path):
    entry = {
        "input_shape": "2,4,6,3",
        "input_type": "float",
        "output_shape": "2,6,3",
        "output_type": "float",
    }
    attributes = {"attr_name": "a;b", "attr_type": "int;bool", "attr_val": "1;true"}
    operations = [
        {"name": "Reduce", "preload_list": [entry]},
        {"name": "Sort", "preload_list": [entry | attributes]},
    ]

    def read(path):
        str(preload(path)).encode()

    text = json.dumps({"Operations": operations}, indent=1)
    check_fuzzed(text, tmp_path / "preload.json", read, ValueError, rounds=1000)
