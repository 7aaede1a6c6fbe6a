"""Builds YAML of our format in memory, with the lines of the file that it was translated from."""

from __future__ import annotations

from collections.abc import Mapping

import yaml

from ..source import Value

_TAG = "tag:yaml.org,2002:"
# These have one item to a line, and the rest are written in brackets.
_BLOCK_KEYS = ("operators", "kernel", "backward")
_WIDTH = 1 << 20


def _node(data: object, mark: yaml.Mark, *, is_block: bool) -> yaml.Node:
    if isinstance(data, Value):
        return data.node
    if isinstance(data, Mapping):
        pairs = [
            (
                _node(key, mark, is_block=False),
                _node(value, mark, is_block=is_block and key in _BLOCK_KEYS),
            )
            for key, value in data.items()
        ]
        return yaml.MappingNode(f"{_TAG}map", pairs, mark, mark, flow_style=not is_block)
    if isinstance(data, list):
        items = [_node(item, mark, is_block=is_block) for item in data]
        return yaml.SequenceNode(f"{_TAG}seq", items, mark, mark, flow_style=not is_block)
    if isinstance(data, str):
        return yaml.ScalarNode(f"{_TAG}str", data, mark, mark)
    node = yaml.representer.SafeRepresenter().represent_data(data)
    node.start_mark = node.end_mark = mark
    return node


def value_at(origin: Value, data: object, *, is_block: bool = False) -> Value:
    """A mistake in it is blamed on `origin`. Values within `data` keep their own lines."""
    return Value(_node(data, origin.node.start_mark, is_block=is_block), origin.file)


def as_text(value: Value) -> str:
    return str(yaml.serialize(value.node, Dumper=yaml.SafeDumper, width=_WIDTH, allow_unicode=True))
