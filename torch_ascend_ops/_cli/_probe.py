"""The part of `doctor` that uses the device. It runs as a process of its own."""

from __future__ import annotations

import sys
from pathlib import Path

import torch

import torch_ascend_ops

_LIBRARIES = ("libascendcl", "libopapi", "libnnopbase", "libcust_opapi", "libacl_dvpp_op")


def _loaded_libraries() -> list[str]:
    mapped = {
        line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()
    }
    return sorted(path for path in mapped if Path(path).name.startswith(_LIBRARIES))


def _report_device() -> None:
    info = torch_ascend_ops.info()
    from .._dispatcher import registry

    emulated = ", emulated on the CPU" if info.runtime == "host" else ""
    print(f"{'SoC':<18}{torch.get_device_module('npu').device_count()} x {info.soc}{emulated}")
    print(f"{'CANN interface':<18}{info.cann_version or 'unknown'}")
    print(f"{'overrides':<18}{'on' if registry.find('aten::masked_fill_.Scalar') else 'off'}")

    x, mask = torch.arange(4.0).to("npu"), torch.tensor([True, False] * 2).to("npu")
    with torch_ascend_ops.trace() as calls:
        result = x.masked_fill_(mask, 9).tolist()
    for library in _loaded_libraries():
        print(f"{'library':<18}{library}")
    if result != [9, 1, 9, 3]:
        raise RuntimeError(
            f"masked_fill_ gave {result}. Run `doctor --compare`, and report its output."
        )
    print(f"{'kernel':<18}{calls[0].name if calls else 'masked_fill_'} gave the right result")


def main() -> str | None:
    try:
        _report_device()
        from . import _compare

        if "--compare" in sys.argv and not _compare.print_table():
            return "FAULT: Our kernels are wrong here. Set TORCH_ASCEND_OPS_OVERRIDES=0, and report this."
    except (ImportError, OSError) as error:
        return f"FAULT: A part of the installation does not load ({error}). Reinstall it."
    except RuntimeError as error:
        return f"FAULT: {error}"
    return None


if __name__ == "__main__":
    sys.exit(main())
