"""An operator's rows, typed call and kernel are in one family, and agree with one another."""

import re
import typing
from collections import Counter

from support import ROOT, run_python
from torch_ascend_ops._cann.call import call_of, limits_of
from torch_ascend_ops._cann.chips import Chip
from torch_ascend_ops._cann.table import families
from torch_ascend_ops._cann.types import parameter_of
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS, load_kernels


def family_in(module):
    return module.split(".")[3]


def test_a_kernel_and_its_call_are_in_the_family_of_its_rows():
    load_kernels()
    homes = {
        (name, family_in(kernel.function.__module__))
        for name, kernel in ACLNN_KERNELS.items()
        if name in families()
    }
    homes |= {(name, family_in(call.__module__)) for name in families() if (call := call_of(name))}
    assert len(homes) > 600
    assert homes - set(families().items()) == set()


def test_every_limit_has_a_case_in_its_family():
    limits = {
        (family, limit.name)
        for operator, family in families().items()
        for chip in Chip
        for limit in limits_of(operator, chip)
    }
    tests = {
        family: "".join(path.read_text() for path in (ROOT / "test/kernels" / family).glob("*.py"))
        for family, _ in limits
    }
    assert len(limits) > 100
    # A case names its limit, or its test does.
    untested = [
        (family, name)
        for family, name in limits
        if not re.search(rf'"{name}"|def test_\w*{name}', tests[family])
    ]
    assert untested == []


def test_loading_a_family_declares_all_its_kernels():
    """A program loads only the families that it uses."""
    code = """
        import torch
        from torch_ascend_ops._cann.table import families
        from torch_ascend_ops.host.dispatch import kernel

        loaded = {}
        for family in sorted(set(families().values())):
            kernel.load_kernels(family)
            loaded[family] = {*kernel.ACLNN_KERNELS, *kernel.ACLOP_KERNELS}
        kernel.load_kernels()
        names = [*kernel.ACLNN_KERNELS, *kernel.ACLOP_KERNELS]
        print([name for name in names if name not in loaded[families()[name]]])
    """
    assert run_python(code).stdout == "[]\n"


def test_a_call_names_its_kernels_parameters_in_their_order():
    load_kernels()
    wrong, count = [], 0
    for name, kernel in ACLNN_KERNELS.items():
        if (call := call_of(name)) and not kernel.takes:
            hints = typing.get_type_hints(call, include_extras=True)
            names = call.names(name)
            for field, parameter in zip(names, kernel.parameters[: len(names)], strict=True):
                if field != "_":
                    count += 1
                    kind = parameter_of(field, hints[field]).c_type.schema_type
                    if kind != parameter.c_type.schema_type:
                        wrong.append((name, field, parameter))
    assert wrong == []
    assert count > 100


def test_the_judge_loads_nothing_of_the_host_runtime():
    code = """
        import sys
        from torch_ascend_ops._cann.judge import refusal
        import torch

        x, table = torch.empty(1, 1, 1, 2048), torch.empty(1, 1, 1, 2048)
        print(refusal("aclnnRotaryPositionEmbedding", [x, table, table, 0, x], "Ascend910B1").rule)
        assert not [name for name in sys.modules if name.startswith("torch_ascend_ops.host")]
    """
    assert "the limit is 896" in run_python(code, TORCH_ASCEND_OPS_RUNTIME="off").stdout


def test_no_folder_has_more_than_25_source_files():
    counts = Counter(
        path.parent
        for top in ("torch_ascend_ops", "kernels", "tools", "test")
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".py", ".cpp", ".h")
    )
    assert [folder for folder, count in counts.items() if count > 25] == []
