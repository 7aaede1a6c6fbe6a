"""YAML values that know their line, so that every mistake can name its place."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml
from yaml.constructor import SafeConstructor


class OperatorFileError(ValueError):
    """A mistake in an operator file, as `file:line: cause`."""


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def fail(self, cause: str) -> NoReturn:
        raise OperatorFileError(f"{self.file}:{self.line}: {cause}") from None


def did_you_mean(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word, known, n=1)
    return f"did you mean {close[0]}?" if close else f"expected one of: {', '.join(known)}"


@dataclass(frozen=True)
class Value:
    node: yaml.Node
    file: str

    @property
    def place(self) -> Place:
        return Place(self.file, self.node.start_mark.line + 1)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def fail(self, cause: str) -> NoReturn:
        self.place.fail(cause)

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this value's place on a ValueError."""
        try:
            yield
        except OperatorFileError:
            raise
        except ValueError as error:
            self.fail(str(error))

    def text(self) -> str:
        """The characters as typed, so that `N` or `no` is never read as a boolean."""
        if not isinstance(self.node, yaml.ScalarNode):
            self.fail("expected a single value, not a list or a mapping")
        return str(self.node.value)

    def literal(self) -> Any:
        self.text()
        try:
            return SafeConstructor().construct_object(self.node)
        except (yaml.YAMLError, ValueError):
            self.fail(f"cannot read {self.text()!r}")

    def integer(self) -> int:
        value = self.literal()
        if type(value) is not int or value < 0:
            self.fail(f"expected a whole number, not {self.text()!r}")
        return value

    def choice(self, what: str, known: Collection[str]) -> str:
        if self.text() not in known:
            self.fail(f"unknown {what} {self.text()!r}; {did_you_mean(self.text(), known)}")
        return self.text()

    def elements(self) -> list[Value]:
        if not self.is_list:
            self.fail("expected a list")
        return [Value(node, self.file) for node in self.node.value]

    def fields(
        self, known: Collection[str], required: Collection[str] = (), what: str = "key"
    ) -> dict[str, Value]:
        if not self.is_mapping:
            self.fail(f"expected a mapping with the keys {', '.join(known)}")
        fields: dict[str, Value] = {}
        for key_node, node in self.node.value:
            key = Value(key_node, self.file)
            if key.choice(what, known) in fields:
                key.fail(f"{what} {key.text()!r} is repeated")
            fields[key.text()] = Value(node, self.file)
        for name in required:
            if name not in fields:
                self.fail(f"the key {name!r} is missing")
        return fields


def read_yaml(path: Path) -> Value:
    try:
        node = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        Place(str(path), line).fail(f"this is not valid YAML: {error.problem}")
    except yaml.YAMLError as error:
        Place(str(path), 1).fail(f"this is not UTF-8 text: {str(error).splitlines()[0]}")
    if node is None:
        Place(str(path), 1).fail("the file is empty")
    return Value(node, str(path))
