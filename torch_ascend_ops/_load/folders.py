"""Keeps the Python files beside one operator file apart from their namesakes beside another.

Many folders will hold a rules.py or a helper.py, and Python knows one module by each name. So each
folder becomes a private package, in whose modules `import helper` means the folder's own.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import hashlib
import importlib
import importlib.util
import os
import re
import site
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .._codegen.parse_functions import module_beside

# The variables by which generated code refers to the modules that its file names.
_MODULE_VARIABLE = re.compile(r"_\w*_module(_\d+)?")

# By the names of their packages.
_folders: dict[str, _Folder] = {}
# What each private module was made from.
_sources: dict[str, bytes] = {}


class _LentPath(str):
    """An entry of sys.path that is ours, and not the user's."""


def _location(module: ModuleType | None) -> Path | None:
    """A module's file or, for a package with no __init__.py, its folder."""
    place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
    return Path(place).resolve() if place else None


def _is_installed(name: str) -> bool:
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    return name in sys.stdlib_module_names or PathFinder.find_spec(name, libraries) is not None


def _imported_names(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


class _Folder:
    def __init__(self, path: Path, package: str) -> None:
        self.path, self.package = path, package
        self.builtins = {**vars(builtins), "__import__": self._import}
        # Remembered, since an import inside a function runs at every call.
        self.is_private: dict[str, bool] = {}
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(path)]
        sys.modules[package] = importlib.util.module_from_spec(spec)

    def _needs_private_copy(self, name: str) -> bool:
        """Not if the name is a library's, or Python's own import gives this folder's module."""
        own = module_beside(self.path, name) or self.path / name
        if not own.exists() or _is_installed(name):
            return False
        module = sys.modules.get(name)
        if module is None:
            users_path = [entry for entry in sys.path if not isinstance(entry, _LentPath)]
            spec = PathFinder.find_spec(name, users_path)
            module = importlib.util.module_from_spec(spec) if spec else None
        if own.is_dir():
            # As in Python, a bare folder yields to any module that has a file.
            found = module.__spec__ if module else importlib.util.find_spec(name)
            return not (found and found.origin) and _location(module) != own.resolve()
        return _location(module) != own.resolve() or self.meets_namesakes(own, {name})

    def meets_namesakes(self, file: Path, seen: set[str]) -> bool:
        """Whether Python's own import hands `file` another folder's module in place of ours."""
        for name in set(_imported_names(file)) - seen:
            seen.add(name)
            own = module_beside(self.path, name)
            if own and not _is_installed(name.partition(".")[0]):
                is_foreign = _location(sys.modules.get(name)) not in (None, own.resolve())
                if is_foreign or self.meets_namesakes(own, seen):
                    return True
        return False

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if not level and top not in self.is_private:
            self.is_private[top] = self._needs_private_copy(top)
        if level or not self.is_private[top]:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    @contextlib.contextmanager
    def on_path(self) -> Iterator[None]:
        """For importlib.import_module, which goes round `_import`. What it finds here is not kept."""
        entry, before = _LentPath(self.path), set(sys.modules)
        is_users = any(Path(each).resolve() == self.path for each in sys.path)
        sys.path.append(entry)
        try:
            yield
        finally:
            sys.path[:] = [each for each in sys.path if each is not entry]
            for name in () if is_users else set(sys.modules) - before:
                own = module_beside(self.path, name)
                if own and _location(sys.modules[name]) == own.resolve():
                    del sys.modules[name]


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Not from cached bytecode, which can miss an edit made within a second."""
        _sources[fullname] = source = self.get_data(self.path)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _folders[self.name.partition(".")[0]].builtins
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in _folders else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _folder_at(path: Path) -> _Folder:
    package = f"_operator_files_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    if package not in _folders:
        _folders[package] = _Folder(path, package)
    return _folders[package]


def import_beside(name: str, file: Path, path: Path) -> ModuleType:
    """The module `name`, whose `file` is in the folder at `path`, as it was last edited."""
    folder = _folder_at(path)
    if _location(sys.modules.get(name)) == file.resolve() and not folder.meets_namesakes(
        file, {name}
    ):
        return sys.modules[name]
    if _location(sys.modules.get("__main__")) == file.resolve():
        return sys.modules["__main__"]
    private = f"{folder.package}.{name}"
    if private in sys.modules and _sources.get(private) == file.read_bytes():
        return sys.modules[private]
    sys.modules.pop(private, None)
    folder.is_private.clear()
    importlib.invalidate_caches()
    with folder.on_path():
        return importlib.import_module(private)


def rebind_modules(variables: dict[str, Any], paths: Sequence[Path]) -> None:
    """Give a generated module its own `rules`, where `import rules` gave it another folder's."""
    for variable, module in list(variables.items()):
        if isinstance(module, ModuleType) and _MODULE_VARIABLE.fullmatch(variable):
            name = module.__name__
            found = [(file, path) for path in paths if (file := module_beside(path, name))]
            imported = [each for each in found if each[0].resolve() == _location(module)]
            if found and not _is_installed(name.partition(".")[0]):
                variables[variable] = import_beside(name, *(imported or found)[0])
