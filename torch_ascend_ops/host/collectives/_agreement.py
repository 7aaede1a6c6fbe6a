"""Finds the calls on which two ranks disagree, which would hang a card.

With each call, a rank sends each peer a *notice* of what it expects of that peer: one for a call
that involves every rank, or else one for each send or receive. In a correct program a rank thus
gets as many notices from a peer as it has sent to it, however the two batch their calls.
"""

from __future__ import annotations

import json
import zlib
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from .communicator import Collective, CollectiveError, Part

NOTICE_BYTES = 512
# Each has a twin, one higher, for the calls that kernels make.
NOTICE_TAG, UNUSED_TAG, _FIRST_DATA_TAG = 0, 2, 4


class Notice(NamedTuple):
    # The rank that sends the data, or None if the call involves every rank.
    sender: int | None
    # Equal on both ranks if they agree.
    terms: str
    # The call in words.
    call: str
    # Its call has no more notices for this peer.
    is_last: bool = True

    def encode(self) -> bytearray:
        return bytearray(json.dumps(self).encode().ljust(NOTICE_BYTES))

    @staticmethod
    def decode(data: bytearray) -> Notice:
        return Notice(*json.loads(data))


def _amount(tensor: Tensor | None) -> str:
    if tensor is None or not tensor.numel():
        return "nothing"
    return f"{tensor.numel()} {str(tensor.dtype).removeprefix('torch.')}"


def data_tag(tensor: Tensor) -> int:
    """Gloo aborts the process if more arrives than a receive has room for, so such never meet."""
    return _FIRST_DATA_TAG + zlib.crc32(_amount(tensor).encode()) // 8 * 2


def _title(collective: Collective) -> str:
    title = f"{collective.operation.name.lower()} ({collective.operation.value})"
    if collective.reduction:
        title += f" with {collective.reduction.value}"
    return title if collective.root is None else f"{title} with root {collective.root}"


def _of(parts: Sequence[Part], peer: int) -> list[Tensor]:
    return [part.tensor for part in parts if part.peer == peer]


def notices_for(collective: Collective, rank: int, peer: int) -> list[Notice]:
    title = _title(collective)
    sends, receives = _of(collective.sends, peer), _of(collective.receives, peer)
    if collective.operation.involves_every_rank:
        sent, received = (_amount(each[0] if each else None) for each in (sends, receives))
        terms = (title, sent, received) if rank < peer else (title, received, sent)
        return [Notice(None, str(terms), f"{title}, to send {sent} and receive {received}")]
    items = [(rank, "send", _amount(tensor)) for tensor in sends]
    items += [(peer, "receive", _amount(tensor)) for tensor in receives]
    return [
        Notice(sender, amount, f"{title}, to {verb} {amount}", is_last=count == len(items))
        for count, (sender, verb, amount) in enumerate(items, 1)
    ]


def own_parts(collective: Collective, rank: int) -> list[tuple[Tensor, Tensor]]:
    """What a rank sends to itself, each with where it goes."""
    sends, receives = _of(collective.sends, rank), _of(collective.receives, rank)
    sent, received = (", ".join(map(_amount, each)) or "nothing" for each in (sends, receives))
    if sent != received:
        raise CollectiveError(f"this rank sends itself {sent}, but receives {received} from itself")
    return list(zip(sends, receives, strict=False))


class DisagreementError(CollectiveError):
    pass


class Ledger:
    """The notices between this rank and one peer that have yet to meet their counterparts."""

    def __init__(self, our_label: str, their_label: str) -> None:
        self._labels = our_label, their_label
        self._ours: dict[int | None, deque[Notice]] = defaultdict(deque)
        self._theirs: dict[int | None, deque[Notice]] = defaultdict(deque)

    def add_ours(self, notice: Notice) -> None:
        self._ours[notice.sender].append(notice)

    def add_theirs(self, notice: Notice) -> None:
        """All of our current call's notices must have been added."""
        self._theirs[notice.sender].append(notice)
        for sender, theirs in self._theirs.items():
            ours = self._ours[sender]
            while ours and theirs:
                pair = ours.popleft(), theirs.popleft()
                if pair[0].terms != pair[1].terms:
                    raise self._disagreement(*pair)
        # Each rank would then wait for something that the other can do only after its own wait.
        if notice.is_last and any(self._theirs.values()):
            unmet = (next(filter(None, each.values()))[0] for each in (self._ours, self._theirs))
            raise self._disagreement(*unmet)

    def _disagreement(self, *notices: Notice) -> DisagreementError:
        calls = (
            f"\n  {label} called {notice.call}"
            for label, notice in zip(self._labels, notices, strict=True)
        )
        return DisagreementError("two ranks disagree, which would hang a card:" + "".join(calls))
