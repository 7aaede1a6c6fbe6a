"""Gathers the report of `run`. It never imports torch: a script may set variables before it does."""

from __future__ import annotations

import ctypes
import functools
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from _torch_ascend_ops_boot import after_import, lifecycle
from _torch_ascend_ops_boot.integrity import check_library

from ..host import _findings

_WATCHER = Path(__file__).with_name("libfallback_watch.so")
_FALLBACK_WARNING = re.compile(r"(aten::\w+(?:\.\w+)?).*fall ?back to (?:run on the )?CPU", re.S)
_Listener = ctypes.CFUNCTYPE(None, ctypes.c_char_p)

Line = tuple[str, int]


class _Fallbacks:
    def __init__(self, script: Path) -> None:
        self._script = str(script)
        _findings.count_as_users(self._script)
        self._counted: defaultdict[str, Counter[Line]] = defaultdict(Counter)
        # A few of torch_npu's kernels go to the CPU by themselves, and say so the first time only.
        self._announced: dict[str, Line] = {}
        check_library(_WATCHER)
        self._library = ctypes.CDLL(str(_WATCHER), ctypes.RTLD_GLOBAL)
        self._listeners = _Listener(self._on_fallback), _Listener(self._on_warning)
        self._library.watch_fallbacks(*self._listeners)

    def _on_fallback(self, operator: bytes) -> None:
        self._counted[operator.decode()][self._users_line()] += 1

    def _on_warning(self, message: bytes) -> None:
        if match := _FALLBACK_WARNING.search(message.decode(errors="replace")):
            self._announced.setdefault(match[1], self._users_line())

    def _users_line(self) -> Line:
        place = _findings.users_place()
        return (self._script, 0) if place == _findings.NOWHERE else place

    def finish(self) -> list[dict[str, Any]]:
        # The library outlives the interpreter.
        self._library.watch_fallbacks(None, None)
        rows: list[tuple[str, Line, int | None]] = [
            (operator, line, count)
            for operator, lines in self._counted.items()
            for line, count in lines.items()
        ]
        rows += [(*pair, None) for pair in self._announced.items() if pair[0] not in self._counted]
        return [
            {"operator": operator, "file": file, "line": number, "count": count}
            for operator, (file, number), count in rows
        ]


class _PeakMemory:
    """The peaks of torch_npu's allocator, through the resets that scripts and libraries make."""

    def __init__(self) -> None:
        self._peaks: dict[int, dict[str, int]] = {}
        after_import("torch_npu.npu.memory", self._watch_resets)

    def _watch_resets(self, _: ModuleType) -> None:
        for module, name in (
            ("torch_npu._C", "_npu_resetPeakMemoryStats"),
            ("torch._C", "_accelerator_resetPeakStats"),
        ):
            functions = vars(sys.modules[module])
            functions[name] = functools.partial(self._read_then, functions[name])

    def _read_then(self, reset: Callable[[int], None], device: int) -> None:
        self._read()
        reset(device)

    def _read(self) -> None:
        npu = sys.modules["torch_npu"].npu
        for device in range(npu.device_count() if npu.is_initialized() else 0):
            statistics = npu.memory_stats(device)
            if statistics["reserved_bytes.all.peak"]:
                peaks = self._peaks.setdefault(device, {"allocated_bytes": 0, "reserved_bytes": 0})
                for key in peaks:
                    peaks[key] = max(peaks[key], statistics[f"{key}.all.peak"])

    def finish(self) -> list[dict[str, int]]:
        if lifecycle.torch_npu_is_ready():
            self._read()
        return [{"device": device, **peaks} for device, peaks in sorted(self._peaks.items())]


class Watch:
    """Make one before torch is imported."""

    def __init__(self, script: Path) -> None:
        self._fallbacks = _Fallbacks(script)
        self._memory = _PeakMemory()

    def report(self) -> dict[str, Any]:
        """docs/run.md describes it. None stands for what cannot be known."""
        torch_npu = sys.modules["torch_npu"] if lifecycle.torch_npu_is_ready() else None
        report: dict[str, Any] = {
            "runtime": lifecycle.chosen_runtime() if torch_npu else None,
            "soc": _soc() if torch_npu else None,
            "kernels": None,
            "copies": None,
            "fallbacks": self._fallbacks.finish(),
            "peak_memory": self._memory.finish(),
        }
        if report["runtime"] == "host":
            from ..host import _bridge

            report.update(_bridge.take_totals())
            report["kernels"].sort(key=lambda kernel: -kernel["seconds"])
        return report


def _soc() -> str | None:
    # Not torch.npu.get_device_name, which would start the device.
    get_name = ctypes.CDLL("libascendcl.so").aclrtGetSocName
    get_name.restype = ctypes.c_char_p
    name = get_name()
    return name and name.decode()
