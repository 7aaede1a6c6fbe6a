"""The Python host kernels' C prototypes, against CANN's headers."""

import csv
import re

from support import ROOT, SHARED, needs_shared
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS
from torch_ascend_ops.host.dispatch.phases import load_kernels


def published_prototypes():
    """C types by operator, without const-ness; empty where no header is public."""
    with open(SHARED / "reference/aclnn-prototypes.tsv", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    def c_type(parameter):
        name = parameter.split()[0].rstrip("!")
        return "int32" if name == "int" else name

    return {
        row["name"]: [c_type(part) for part in row["parameters"].split(",") if part] for row in rows
    }


@needs_shared
def test_signatures_agree_with_canns_headers():
    load_kernels()
    published = published_prototypes()
    ours = {
        name: [parameter.c_type.value for parameter in kernel.parameters]
        for name, kernel in ACLNN_KERNELS.items()
        if published.get(name)
    }
    # The header is CANN 8.5's preview. Since 8.5.0, torch_npu passes another prototype.
    del ours["aclnnMlaPrologV3WeightNz"]
    assert len(ours) > 100
    assert ours == {name: published[name] for name in ours}


def test_no_name_is_invented():
    load_kernels()
    listed = (ROOT / "kernels/host/missing/operators.inc").read_text()
    known = set(re.findall(r"^OPERATOR\((\w+)\)", listed, re.MULTILINE))
    if SHARED.exists():
        known |= set(published_prototypes())
    # The others are ATB's operations.
    assert {name for name in ACLNN_KERNELS if name.startswith("acl")} - known == set()
