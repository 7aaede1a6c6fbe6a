"""Limits that differ between chips."""

from collections.abc import Collection, Iterator, Set

import torch

from ._layers import is_950


class MoreOn950(Collection[torch.dtype]):
    """The dtypes of every chip, and those that Ascend950 adds. The chip is asked at a call."""

    def __init__(self, common: Set[torch.dtype], added: Set[torch.dtype]) -> None:
        self._common, self._on_950 = common, common | added

    def _dtypes(self) -> Set[torch.dtype]:
        return self._on_950 if is_950() else self._common

    def __contains__(self, dtype: object) -> bool:
        return dtype in self._dtypes()

    def __iter__(self) -> Iterator[torch.dtype]:
        return iter(self._dtypes())

    def __len__(self) -> int:
        return len(self._dtypes())
