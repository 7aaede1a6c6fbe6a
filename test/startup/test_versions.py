"""Users' releases of torch: what an install asks for, and start-up beside one that we cannot use."""

import runpy
import venv

import pytest
from packaging.requirements import Requirement

from _torch_ascend_ops_boot import versions
from support import ROOT, run_cli, run_python

TOOL = runpy.run_path(str(ROOT / "tools/building/torch_requirements.py"))


def asked(torch, torch_npu):
    requirements = map(Requirement, TOOL["requirements"](torch, torch_npu))
    return {each.name: each.specifier for each in requirements}


def pretend_installed(folder, **packages):
    for name, version in packages.items():
        (info := folder / f"{name}-{version}.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")


def test_a_clean_environment_is_offered_the_supported_releases():
    releases = [f"2.{minor}.0" for minor in range(30)]
    for name in ("torch", "torch_npu"):
        offered = asked(None, None)[name].filter(releases)
        assert tuple(map(versions.series_of, offered)) == versions.SUPPORTED


@pytest.mark.parametrize(
    ("torch", "torch_npu", "added"),
    [
        ("2.13.0+cpu", None, "2.13.0"),
        ("2.14.0", None, "2.14.0"),
        ("2.14.0", "2.14.0", None),
        # torch_npu 2.14.0 pins torch==2.14.0.*
        ("2.14.1", None, None),
        ("2.10.0+cpu", None, "2.10.0.post7"),
        ("2.10.0", None, None),
        ("2.10.0", "2.10.0", None),
        ("2.14.0", "2.10.0", None),
        ("2.6.0", None, None),
    ],
)
def test_what_is_installed_stays(torch, torch_npu, added):
    specifiers = asked(torch, torch_npu)
    assert list(specifiers["torch"].filter([torch, "2.13.1", "2.14.2"])) == [torch]
    if added:
        assert list(specifiers["torch_npu"].filter([added, "2.12.0", "2.15.0"])) == [added]
    else:
        assert "torch_npu" not in specifiers


def test_torch_npu_alone_gets_its_torch():
    assert list(asked(None, "2.10.0.post7")["torch"].filter(["2.10.0", "2.14.0"])) == ["2.10.0"]


def test_the_target_environment_is_seen_from_an_isolated_build(tmp_path, monkeypatch):
    venv.create(tmp_path / "target", symlinks=True)
    pretend_installed(next(tmp_path.glob("target/lib/*/site-packages")), torch="2.10.0+cpu")
    # As pip does it.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.path[:] = [each for each in sys.path if 'site-packages' not in each]"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert TOOL["installed_versions"](tmp_path / "target/bin/python") == ("2.10.0+cpu", None)


@pytest.mark.parametrize(
    ("packages", "sentence"),
    [
        ({"torch": "2.6.0", "torch_npu": "2.6.0"}, "and this is torch 2.6.0"),
        ({"torch": "2.12.0", "torch_npu": "2.10.0"}, "2.10.0 does not match torch 2.12.0"),
    ],
)
def test_doctor_names_a_pair_that_cannot_run(tmp_path, packages, sentence):
    pretend_installed(tmp_path, **packages)
    result = run_cli("doctor", check=False, PYTHONPATH=f"{tmp_path}:{ROOT}")
    assert (result.returncode, result.stderr) == (1, "")
    assert sentence in result.stdout


@pytest.mark.parametrize("torch_npu", ["2.1.0", "2.13.0", None])
def test_a_mismatched_torch_npu_gets_a_remedy(torch_npu):
    assert "'torch_npu==2.10.*'" in versions.pair_fault("2.10.0+cpu", torch_npu)
    assert versions.pair_fault("2.10.0+cpu", "2.10.0.post7") is None


def test_a_mismatched_torch_npu_is_never_run(tmp_path):
    (tmp_path / "torch_npu").mkdir()
    (tmp_path / "torch_npu/__init__.py").write_text("import os; os.abort()")
    (tmp_path / "torch_npu/version.py").write_text("__version__ = '2.1.0'")
    result = run_python("import torch; print(hasattr(torch, 'npu'))", cwd=tmp_path)
    assert result.stdout == "False\n"
    assert "torch_npu 2.1.0 does not match torch" in result.stderr
