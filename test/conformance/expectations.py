"""Reads and refreshes expected_failures.tsv."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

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


def _first_excuse(detail):
    """A published dtype limit explains itself. Anything else needs a person to name the cause."""
    if limit := re.search(r"(aclnn\w+): [^\n]*cannot be torch\.(\w+); CANN takes", detail):
        return Excuse("CANN", "{} takes no {}".format(*limit.groups()))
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
