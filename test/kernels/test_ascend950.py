"""On Ascend950 torch_npu picks other kernels, and has no aclop operators. One process tests it."""

import sys

from support import ROOT, run


def test_the_kernels_tests_pass_there():
    topics = ["models", "layers", "attention", "recurrent", "npu_operators"]
    below_950 = (
        "910b or box_scores or prompt_flash or incre_flash or (test_cell and LSTM)"
        " or (packed_lstm and (layers or bidirectional))"
    )
    repeats = "16_bits or transposes or eager or autocast"
    run(
        [sys.executable, "-m", "pytest", "-q", "-k", f"not ({below_950} or {repeats})"]
        + [f"test_{topic}.py" for topic in topics]
        + ["ascend950_variants.py"],
        cwd=ROOT / "test/kernels",
        TORCH_ASCEND_OPS_SOC="Ascend950PR",
    )
