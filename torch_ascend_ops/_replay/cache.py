"""Keeps the recordings of one function, and picks the one that fits a call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._dispatcher.registry import find
from .._launch._launcher import signature
from .._operator import Operator
from .recording import Recording, record


class ReplayCache:
    """Holds a recording for each of the first `capacity` signatures. Others run the function.

    Args:
        resolve: Gives the function to run, and the operators whose kernel it is. It gives None
            for those while the function must not be recorded.
        waits_for_repeat: Whether to record a signature's second call, and not its first.
            Recording takes milliseconds, which only a signature that recurs can repay.
        on_record: Is told of each new recording, and of its call's arguments.
    """

    def __init__(
        self,
        resolve: Callable[[], tuple[Callable[..., Any], Sequence[Operator] | None]],
        capacity: int,
        *,
        waits_for_repeat: bool = False,
        on_record: Callable[[Recording, Sequence[Any]], None] | None = None,
    ) -> None:
        self._resolve = resolve
        self._capacity = capacity
        self._waits_for_repeat = waits_for_repeat
        self._on_record = on_record
        self._recordings: dict[bytes | None, Recording] = {}
        self._seen_once: set[bytes] = set()

    def run(self, *arguments: Any) -> Any:
        key = signature(*arguments)
        if recording := self._recordings.get(key):
            for name, recorded in recording.operators:
                if find(name) is not recorded:
                    break
            else:
                return recording.replay(*arguments)
        function, owners = self._resolve()
        if key is None or owners is None or not (recording or self._admits(key)):
            return function(*arguments)
        result, recording = record(function, arguments, *owners)
        self._recordings[key] = recording
        if self._on_record:
            self._on_record(recording, arguments)
        return result

    def _admits(self, key: bytes) -> bool:
        if len(self._recordings) >= self._capacity:
            return False
        if not self._waits_for_repeat or key in self._seen_once:
            return True
        if len(self._seen_once) >= self._capacity:
            self._seen_once.clear()
        self._seen_once.add(key)
        return False
