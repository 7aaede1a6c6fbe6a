"""The communicator whose bytes Gloo moves, straight from and into device memory.

A large all-reduce is Gloo's own. Every other call is Gloo's sends and receives of its parts, since
Gloo's other collectives copy their data, or take no uneven parts.
"""

from __future__ import annotations

import contextlib
import re
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import torch
import torch.distributed as dist

from . import _agreement, _reductions
from ._agreement import NOTICE_BYTES, NOTICE_TAG, DisagreementError, Ledger, Notice
from ._links import Links
from ._meeting import Meeting
from ._timeouts import timeout_of
from .communicator import Collective, CollectiveError, Communicator, Operation, Part

# Below this, one exchange is quicker than the rounds of Gloo's ring.
_RING_BYTES = 1 << 16
# A call that starts after its deadline may still find that its peers are ready.
_LEAST_SECONDS = 0.2
_SECONDS_TO_TELL_PEERS = 1.0


class _Transfer(NamedTuple):
    peer: int
    work: dist.Work
    # Where a peer's notice arrives.
    notice: bytearray | None = None


class _Attempt:
    """One collective's use of Gloo: its deadline, and its faults in plain words."""

    def __init__(self, links: Links, lane: int, timeout: float, age: float) -> None:
        self._links, self._lane, self._timeout = links, lane, timeout
        self._deadline = time.monotonic() + timeout - age
        self._gloo: Any = links.gloo(self._time_left().total_seconds())

    def send(self, part: Part, tag: int) -> _Transfer:
        with self._blaming(part.peer):
            return _Transfer(part.peer, self._gloo.send([part.tensor], part.peer, tag + self._lane))

    def receive(self, part: Part, tag: int) -> _Transfer:
        with self._blaming(part.peer):
            return _Transfer(part.peer, self._gloo.recv([part.tensor], part.peer, tag + self._lane))

    def finish(self, transfer: _Transfer) -> None:
        with self._blaming(transfer.peer):
            transfer.work.wait(self._time_left())

    def all_reduce(self, tensor: torch.Tensor, reduction: Any) -> None:
        options = dist.AllreduceOptions()
        options.reduceOp, options.timeout = reduction, self._time_left()
        with self._blaming(None):
            self._gloo.allreduce([tensor], options).wait()

    def _time_left(self) -> timedelta:
        return timedelta(seconds=max(self._deadline - time.monotonic(), _LEAST_SECONDS))

    @contextlib.contextmanager
    def _blaming(self, peer: int | None) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            if self._links.is_closed.is_set():
                raise CollectiveError("the group has been destroyed") from None
            who = "a rank" if peer is None else self._links.labels[peer]
            # Without Gloo's file and line, or its advice.
            cause = re.sub(r"^\[.*?\] *|\. This .*", "", str(error), flags=re.DOTALL)
            if cause.startswith("Timed out"):
                raise CollectiveError(
                    f"timed out after {self._timeout:g} s, waiting for {who} to make this call"
                ) from None
            raise CollectiveError(
                f"{who} has died, failed or left the group (Gloo: {cause})"
            ) from None


def _copy(destination: torch.Tensor, source: torch.Tensor) -> None:
    if destination.data_ptr() != source.data_ptr():
        destination.copy_(source)


def _is_for_ring(collective: Collective, out: torch.Tensor) -> bool:
    """Gloo matches its own collectives by their order, so only one lane may use them."""
    return (
        collective.operation is Operation.ALL_REDUCE
        and not collective.is_in_kernel
        and out.nbytes >= _RING_BYTES
        and out.dtype not in _reductions.NOT_REDUCED_BY_GLOO
    )


class GlooCommunicator(Communicator):
    def __init__(self, name: str, rank: int, size: int, meeting: Meeting) -> None:
        super().__init__(name, rank, size)
        self._peers = [peer for peer in range(size) if peer != rank]
        self._links = Links(meeting, rank, size) if self._peers else None
        self._timeout = timeout_of(name)
        # Kernels' calls have a lane of their own, with its own tags, ledgers and lock.
        self._ledgers: dict[tuple[bool, int], Ledger] = {}
        self._one_at_a_time = threading.Lock(), threading.Lock()

    def run(self, collective: Collective, age: float = 0.0) -> None:
        with self._one_at_a_time[collective.is_in_kernel]:
            try:
                self._run(collective, _agreement.own_parts(collective, self.rank), age)
            except BaseException:
                # Gloo must let go of the memory, and the other ranks must not wait for this one.
                self.close()
                raise

    def close(self) -> None:
        if self._links:
            self._links.close()

    def _run(
        self, collective: Collective, own_parts: Sequence[tuple[torch.Tensor, ...]], age: float
    ) -> None:
        if not collective.reduction or not self._links:
            for source, destination in own_parts:
                _copy(destination, source)
        if not self._links:
            return
        attempt = _Attempt(self._links, collective.is_in_kernel, self._timeout(), age)
        if not collective.reduction or not collective.receives:
            self._exchange(attempt, collective, collective.sends, collective.receives)
            return
        [(own, out)] = own_parts
        if _is_for_ring(collective, out):
            self._exchange(attempt, collective, (), ())
            _copy(out, own)
            attempt.all_reduce(out, _reductions.GLOO_REDUCTIONS[collective.reduction])
            return
        pieces = [own if peer == self.rank else torch.empty_like(out) for peer in range(self.size)]
        self._exchange(attempt, collective, collective.sends, [Part(*x) for x in enumerate(pieces)])
        _reductions.reduce_into(out, pieces, collective.reduction)

    def _exchange(
        self,
        attempt: _Attempt,
        collective: Collective,
        sends: Sequence[Part],
        receives: Sequence[Part],
    ) -> None:
        """Move the parts between this rank and others, and check that those make the same call."""
        transfers = [
            start(part, _agreement.data_tag(part.tensor))
            for start, parts in ((attempt.receive, receives), (attempt.send, sends))
            for part in parts
            if part.peer != self.rank and part.tensor.numel()
        ]
        # Last, since a peer that disagrees with a notice closes its connections.
        notices = deque(self._swap_notices(attempt, collective))
        try:
            while notices:
                attempt.finish(transfer := notices.popleft())
                if transfer.notice:
                    ledger = self._ledger(collective, transfer.peer)
                    ledger.add_theirs(Notice.decode(transfer.notice))
        except DisagreementError:
            # So that the others can show the disagreement too.
            with contextlib.suppress(RuntimeError):
                for transfer in notices:
                    transfer.work.wait(timedelta(seconds=_SECONDS_TO_TELL_PEERS))
            raise
        for transfer in transfers:
            attempt.finish(transfer)

    def _swap_notices(self, attempt: _Attempt, collective: Collective) -> Iterator[_Transfer]:
        for peer in self._peers:
            for notice in _agreement.notices_for(collective, self.rank, peer):
                self._ledger(collective, peer).add_ours(notice)
                theirs = bytearray(NOTICE_BYTES)
                inbox, outbox = (
                    Part(peer, torch.frombuffer(data, dtype=torch.uint8))
                    for data in (theirs, notice.encode())
                )
                yield attempt.receive(inbox, NOTICE_TAG)._replace(notice=theirs)
                yield attempt.send(outbox, NOTICE_TAG)

    def _ledger(self, collective: Collective, peer: int) -> Ledger:
        assert self._links
        if (key := (collective.is_in_kernel, peer)) not in self._ledgers:
            self._ledgers[key] = Ledger(self._links.labels[self.rank], self._links.labels[peer])
        return self._ledgers[key]
