"""Reads and refreshes expected_failures.tsv."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from torch_ascend_ops._cann.chips import Chip
from torch_ascend_ops._cann.table import UNPUBLISHED, rows_of

from . import MODES

PATH = Path(__file__).with_name("expected_failures.tsv")
CAUSES = ("ours", "torch_npu", "CANN")
_COLUMNS = ("entry", "modes", "cause", "reason")


class Excuse(NamedTuple):
    cause: str
    reason: str


def load(path=PATH):
    """Excuses by (entry, mode)."""
    with path.open(newline="") as file:
        return {
            (row["entry"], mode): Excuse(row["cause"], row["reason"])
            for row in csv.DictReader(file, delimiter="\t")
            for mode in row["modes"].split()
        }


EXCUSES = load()


def _row_refuses(operator, parameter, dtype):
    return any(
        row.dtypes is not None and dtype not in row.dtypes and row.source not in ("", UNPUBLISHED)
        for row in rows_of(operator, Chip.ASCEND910B)
        if row.parameter == parameter.removeprefix("the common dtype of ").replace(" and ", "+")
    )


def _first_excuse(detail):
    """A dtype limit is CANN's only if a row with a source says so. Otherwise a person must judge."""
    limit = re.search(r"(aclnn\w+): ([\w ]+) cannot be (?:torch\.)?(\w+)", detail)
    if limit and _row_refuses(*limit.groups()):
        return Excuse("CANN", f"{limit[1]} takes no {limit[3]}")
    return Excuse("?", " ".join(detail.split())[:100])


def refresh(outcomes, path=PATH):
    """Bring the list in line with outcomes by (entry, mode). Whatever did not run stays."""
    excuses = load(path)
    for key, outcome in outcomes.items():
        if outcome.status != "failed":
            excuses.pop(key, None)
        elif key not in excuses or excuses[key].cause not in CAUSES:
            excuses[key] = _first_excuse(outcome.detail)
    rows = defaultdict(list)
    for (entry, mode), excuse in excuses.items():
        rows[entry, excuse].append(mode)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(_COLUMNS)
        for (entry, excuse), modes in sorted(rows.items()):
            writer.writerow([entry, " ".join(sorted(modes, key=MODES.index)), *excuse])
