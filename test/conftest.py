import os
import shutil

# Before torch loads. Tests that need another start-up run a process of their own.
os.environ.setdefault("TORCH_ASCEND_OPS_DEVICES", "2")

import hypothesis
import pytest
import torch

from _torch_ascend_ops_boot import libraries

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def cann(tmp_path_factory):
    """Our libraries, laid out as a CANN installation, and the variables that set_env.sh exports."""
    home = tmp_path_factory.mktemp("cann")
    for folder in ("runtime", "compiler", "opp"):
        (home / folder).mkdir()
    shutil.copytree(libraries.HOST_FOLDER, home / "lib64")
    for split in ("math", "cv"):
        shutil.copy(home / "lib64/libopapi.so", home / f"lib64/libopapi_{split}.so")
    (home / "lib64/libopapi.so").unlink()
    return {
        "ASCEND_HOME_PATH": home,
        "ASCEND_OPP_PATH": home / "opp",
        "LD_LIBRARY_PATH": home / "lib64",
    }
