"""A damaged installation, or a bad variable: `import torch` survives, and `doctor` names the cause."""

import shutil
import sys

import pytest

from _torch_ascend_ops_boot import integrity
from support import ROOT, run, run_cli, run_python

USE_TORCH = 'import torch; print(torch.ones(2).sum().item(), hasattr(torch, "npu"))'


@pytest.fixture
def copy(tmp_path):
    """An installation to damage. PYTHONPATH selects it."""
    for package in ("_torch_ascend_ops_boot", "torch_ascend_ops"):
        shutil.copytree(ROOT / package, tmp_path / package)
    return tmp_path


def cut_short(file):
    file.write_bytes(file.read_bytes()[:5000])


def remove(file):
    file.unlink()


@pytest.mark.parametrize(
    ("library", "damage", "has_npu", "sentence"),
    [
        ("host/lib/libascend_host.so", remove, False, "libascend_host.so"),
        ("host/lib/libhccl.so", remove, False, "libhccl.so"),
        ("_launch/_launcher.*.so", remove, True, "_launcher"),
        ("_launch/_launcher.*.so", cut_short, False, "is damaged"),
    ],
)
def test_a_damaged_library(copy, library, damage, has_npu, sentence):
    damage(next((copy / "torch_ascend_ops").glob(library)))
    result = run_python(USE_TORCH, PYTHONPATH=copy)
    assert result.stdout == f"2.0 {has_npu}\n"
    assert sentence in result.stderr
    doctor = run_cli("doctor", check=False, PYTHONPATH=copy)
    assert doctor.returncode == 1
    assert sentence in doctor.stdout.partition("FAULT")[2]
    assert "Traceback" not in doctor.stdout + doctor.stderr


@pytest.mark.parametrize("kept", [0, 10, 100, 5000, 100_000])
def test_a_library_of_any_wrong_length_is_refused(tmp_path, kept):
    whole = ROOT / "torch_ascend_ops/host/lib/libascend_host.so"
    integrity.check_library(whole)
    (tmp_path / "cut.so").write_bytes(whole.read_bytes()[:kept])
    with pytest.raises(RuntimeError, match=r"cut\.so is damaged"):
        integrity.check_library(tmp_path / "cut.so")


def test_a_missing_dependency(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['yaml'] = None")
    path = f"{tmp_path}:{ROOT}"
    result = run_python(USE_TORCH, PYTHONPATH=path)
    assert result.stdout.startswith("2.0 ")
    assert "pip install pyyaml" in run_cli("doctor", check=False, PYTHONPATH=path).stdout


def test_an_unsupported_torch():
    pretend = "from _torch_ascend_ops_boot import versions; versions.SUPPORTED = ('1.0',)"
    result = run_python(f"{pretend}; {USE_TORCH}")
    assert result.stdout == "2.0 False\n"
    assert "runs on torch 1.0 to 1.0" in result.stderr


@pytest.mark.parametrize(
    ("name", "good"),
    [
        ("RUNTIME", "auto, cann, host, off"),
        ("SOC", "Ascend950PR"),
        ("DEVICES", "1, 2"),
        ("OVERRIDES", "0, 1"),
    ],
)
def test_doctor_lists_the_good_values_of_a_variable(name, good):
    result = run_cli("doctor", check=False, **{f"TORCH_ASCEND_OPS_{name}": "nonsense"})
    assert result.returncode == 1
    assert f"TORCH_ASCEND_OPS_{name} is 'nonsense'" in result.stdout
    assert good in result.stdout


@pytest.mark.parametrize("name", ["TORCH_ASCEND_OPS_RUNTIME", "TORCH_ASCEND_OPS_SOC"])
def test_a_bad_value_hides_the_device(name):
    code = f"{USE_TORCH}; import torch_ascend_ops; torch_ascend_ops.info()"
    result = run_python(code, check=False, PLAIN_PYTHON=1, **{name: "nonsense"})
    assert (result.returncode, result.stdout) == (1, "2.0 False\n")
    lines = result.stderr.splitlines()
    assert f"there is no npu device: {name} is 'nonsense'" in lines[0]
    assert lines[-1].startswith(f"RuntimeError: There is no npu device: {name} is 'nonsense'")


def test_an_unbuilt_clone_in_the_current_folder_does_not_hide_the_installation(tmp_path):
    (tmp_path / "torch_ascend_ops").mkdir()
    (tmp_path / "torch_ascend_ops/__init__.py").touch()
    code = "import torch_ascend_ops; print(torch_ascend_ops.__path__[0])"
    result = run([sys.executable, "-c", code], cwd=tmp_path, PYTHONPATH=ROOT)
    assert result.stdout == f"{ROOT / 'torch_ascend_ops'}\n"
