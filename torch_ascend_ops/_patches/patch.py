"""One change to another library: what it replaces, where, why, and how it is made."""

from __future__ import annotations

import contextlib
import enum
import functools
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from _torch_ascend_ops_boot import after_import
from _torch_ascend_ops_boot.versions import SUPPORTED, series_of


class Scope(enum.Enum):
    """When a patch is in force."""

    LOADING = "While torch and torch_npu load"
    ANY = "On any runtime, once our package is imported"
    HOST = "On the host runtime"
    CPU = "On the host runtime, for programs that do not use the npu"
    RUN = "Under `torch-ascend-ops run`"
    RACES = "Under `torch-ascend-ops run --races`"
    DRY = "Under `torch-ascend-ops run --dry`"


class MissingTargetError(RuntimeError):
    pass


@dataclass(frozen=True)
class Patch:
    scope: Scope
    # Each is `module:attribute`, where the attribute may be that of a class.
    targets: tuple[str, ...]
    reason: str
    # Of torch and torch_npu. With any other, the patch does nothing.
    versions: tuple[str, ...] = SUPPORTED
    # The target is a name that the library lacks.
    adds: bool = False
    # A release that lacks the target needs no patch, and must still import.
    optional: bool = False

    @property
    def is_needed(self) -> bool:
        # Some patches are made before torch is imported.
        return (
            self.versions == SUPPORTED
            or series_of(sys.modules["torch"].__version__) in self.versions
        )

    def find(self, target: str) -> tuple[Any, str]:
        """The object that holds a target, and its name there. Its module must be loaded."""
        module, _, path = target.partition(":")
        *parents, name = path.split(".")
        try:
            owner = functools.reduce(getattr, parents, sys.modules[module])
            if not self.adds:
                getattr(owner, name)
        except AttributeError:
            library = module.partition(".")[0]
            version = getattr(sys.modules[library], "__version__", "as installed")
            raise MissingTargetError(
                f"torch_ascend_ops has to patch {module}.{path}, which {library} {version} lacks. "
                f"docs/install.md lists the versions that were run. The patch's reason: {self.reason}"
            ) from None
        return owner, name

    def replace(self, make: Callable[[Any], Any], *, only: str | None = None) -> None:
        """Set each target to `make(its value)`: now, or once its module has loaded.

        `only` picks the targets that end in these names.
        """
        self.replace_each(lambda _, value: make(value), only=only)

    def replace_each(self, make: Callable[[str, Any], Any], *, only: str | None = None) -> None:
        """As `replace`, but `make` is told the target too."""

        def change(target: str, _: ModuleType) -> None:
            if not self.is_needed:
                return
            with contextlib.suppress(*[MissingTargetError] if self.optional else []):
                owner, name = self.find(target)
                new = make(target, old := getattr(owner, name, None))
                if new is not old and isinstance(new, FunctionType):
                    # pickle finds a function by these, as for `pool.map(torch.load, files)`.
                    new.__module__, new.__qualname__ = target.split(":")
                setattr(owner, name, new)

        chosen = [each for each in self.targets if not only or re.search(f"[.:]{only}$", each)]
        if not chosen:
            raise LookupError(f"The catalog does not list {only} among {self.targets}")
        for target in chosen:
            after_import(target.partition(":")[0], functools.partial(change, target))

    def wrap(self, around: Callable[..., Any], *, only: str | None = None) -> None:
        """Make a call of each target `around(the original, *its arguments)`."""

        def make(original: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(original)
            def patched(*args: Any, **kwargs: Any) -> Any:
                return around(original, *args, **kwargs)

            return patched

        self.replace(make, only=only)
