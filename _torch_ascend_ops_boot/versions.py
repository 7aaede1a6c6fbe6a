"""Which releases of torch and torch_npu we run on. setup.py reads this too, without torch."""

from __future__ import annotations

SUPPORTED = ("2.9", "2.10", "2.11", "2.12", "2.13", "2.14")


def series_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def support_fault(torch: str) -> str | None:
    if series_of(torch) in SUPPORTED:
        return None
    return (
        f"torch_ascend_ops runs on torch {SUPPORTED[0]} to {SUPPORTED[-1]}, and this is torch "
        f"{torch}. Use it in an environment that has one of those."
    )


def pair_fault(torch: str, torch_npu: str | None) -> str | None:
    """A torch_npu that was built for another torch can abort the process."""
    series = series_of(torch)
    if torch_npu and series_of(torch_npu) == series:
        return None
    fault = f"{torch_npu} does not match torch {torch}" if torch_npu else "is not installed"
    return f"torch_npu {fault}. Run `pip install --no-deps 'torch_npu=={series}.*'`."
