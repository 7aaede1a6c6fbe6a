"""Reads the outline of a preload file. A fault here refuses the whole file."""

from __future__ import annotations

import difflib
import json
import os
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

MAX_FILE_BYTES = 16 * 2**20

SDK_OPERATORS = (
    *("Add", "Subtract", "Multiply", "Divide", "Pow", "AbsDiff", "Min", "Max", "ScaleAdd"),
    *("AddWeighted", "Compare", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "MRGBA", "Abs", "Exp"),
    *("Log", "Sqr", "Sqrt", "Clip", "ThresholdBinary", "Rescale", "ConvertTo", "Sort", "SortIdx"),
    *("Split", "Merge", "Hstack", "Vstack", "Tile", "Transpose", "Rotate", "Reduce"),
)
_PASTED = {
    **dict.fromkeys(
        ("```", "~~~"), "a Markdown code fence was pasted with the text; delete this line"
    ),
    **dict.fromkeys(("//", "/*", "#"), "this is a comment, which JSON does not allow; delete it"),
}


class JsonObject(dict[str, Any]):
    """Remembers a key that came twice, which a dict would hide."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = [key for key, n in Counter(key for key, _ in pairs).items() if n > 1]


def suggestion(word: str, known: Collection[str]) -> str:
    by_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:256].lower(), by_case, n=1, cutoff=0.7)
    return f" (did you mean {by_case[close[0]]!r}?)" if close else ""


def check_keys(value: object, required: Collection[str], optional: Collection[str] = ()) -> None:
    if not isinstance(value, JsonObject):
        raise ValueError(f"expected an object with {', '.join(map(repr, required))}")
    known = [*required, *optional]
    for key in value:
        if key not in known:
            raise ValueError(f"unknown key {key[:256]!r}{suggestion(key, known)}")
    if value.repeated:
        raise ValueError(f"the key {value.repeated[0]!r} comes twice")
    for key in required:
        if key not in value:
            raise ValueError(f"the key {key!r} is missing")


def check_text(key: str, value: object, limit: int) -> None:
    if not isinstance(value, str):
        raise ValueError(f"{key} must be a string, in quotes")
    if len(value) > limit:
        raise ValueError(f"{key} has {len(value)} characters; the limit is {limit}")
    if stray := re.search(r"[^A-Za-z0-9 _+\-/,;.]", value):
        raise ValueError(f"{key} cannot hold {stray[0]!r}: {value!r}")


def _parse(path: str | os.PathLike[str]) -> Any:
    with open(os.path.expanduser(path), "rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"{path}: larger than the limit, {MAX_FILE_BYTES >> 20} MiB")
    try:
        return json.loads(content, object_pairs_hook=JsonObject)
    except json.JSONDecodeError as error:
        pasted = (why for mark, why in _PASTED.items() if error.doc.startswith(mark, error.pos))
        cause = next(pasted, error.msg)
        raise ValueError(f"{path}:{error.lineno}:{error.colno}: not JSON: {cause}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: not JSON: {error}") from None


def read_operations(path: str | os.PathLike[str]) -> dict[str, list[object]]:
    """Each operator's entries, not yet checked, by its name."""
    root, place = _parse(path), "the top level"
    operations: dict[str, list[object]] = {}
    try:
        check_keys(root, ["Operations"])
        if not isinstance(root["Operations"], list):
            raise ValueError("Operations must be an array")
        for index, operation in enumerate(root["Operations"]):
            place = f"Operations[{index}]"
            check_keys(operation, ["name"], ["preload_list", "type"])
            name = operation["name"]
            check_text("name", name, 256)
            if not name:
                raise ValueError("name is empty")
            place += f" ({name})"
            if name in operations:
                raise ValueError(f"Operations[{list(operations).index(name)}] has this name too")
            entries = operation.get("preload_list")
            if not isinstance(entries, list) and name in SDK_OPERATORS:
                raise ValueError("an array named 'preload_list' is missing")
            operations[name] = entries if isinstance(entries, list) else []
    except ValueError as error:
        raise ValueError(f"{path}: {place}: {error}") from None
    return operations
