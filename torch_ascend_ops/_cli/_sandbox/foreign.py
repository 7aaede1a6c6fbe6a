"""Finds what an ordinary user may write, but an overlay of theirs could not copy.

Before a change, an overlay copies the file and the folders above it, with their owners. A user
namespace knows only one user and one group, so that fails for `/var/tmp`, for a home below root's
`/data/users`, or in a team's folder. The view has stand-ins of the user's own for those.
"""

from __future__ import annotations

import collections
import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence

_SYSTEM = {"/proc", "/sys", "/dev", "/usr", "/etc", "/boot", "/snap", "/nix", "/var/lib"}
# A disk may hold millions of files, so each of the two searches is bounded.
_MOST_ENTRIES, _MOST_IN_A_FOLDER = 30_000, 2000


def is_foreign(status: os.stat_result) -> bool:
    return (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid())


def find_writable(arguments: Sequence[str]) -> set[str]:
    """The files and folders that need a stand-in, together with the folders above them."""
    words = [".", *(word.rpartition("=")[2] for word in arguments), "~"]
    words += [value for value in os.environ.values() if value.startswith("/")]
    named = [*dict.fromkeys(_existing_part(word) for word in words)]
    met = itertools.chain(
        named,
        itertools.islice(_search(named, only_foreign=False), _MOST_ENTRIES),
        itertools.islice(_search(["/", "/dev/shm"], only_foreign=True), _MOST_ENTRIES),
    )
    found: set[str] = set()
    above_named = {os.path.dirname(path) for path in named}
    for path in met:
        with contextlib.suppress(OSError):
            if not os.access(path, os.W_OK):
                continue
            if not is_foreign(os.lstat(path)):
                path = os.path.dirname(path)
                if path not in above_named and not is_foreign(os.lstat(path)):
                    continue
            while path not in found:
                found.add(path)
                path = os.path.dirname(path)
    return found


def _existing_part(word: str) -> str:
    path = os.path.realpath(os.path.expanduser(word))
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return path


def _search(starts: Iterable[str], *, only_foreign: bool) -> Iterator[str]:
    """The nearest entries first."""
    folders = collections.deque(starts)
    seen = set(_SYSTEM)
    while folders:
        if (folder := folders.popleft()) in seen:
            continue
        seen.add(folder)
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in itertools.islice(entries, _MOST_IN_A_FOLDER):
                if entry.is_file(follow_symlinks=False):
                    yield entry.path
                elif entry.is_dir(follow_symlinks=False):
                    yield entry.path
                    with contextlib.suppress(OSError):
                        if not only_foreign or is_foreign(entry.stat()):
                            folders.append(entry.path)
