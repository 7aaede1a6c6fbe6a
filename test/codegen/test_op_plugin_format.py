"""Files of our own in op-plugin's format load, and say what cannot be translated."""

import textwrap

import pytest
import torch
from torch.nn import functional as F

from support import ours
from support.compiling import assert_close
from support.npu import on_npu
from support.operator_files import forget_users_operators  # noqa: F401
from torch_ascend_ops import host_kernel, load_ops, trace
from torch_ascend_ops._cli.main import main

FUNCTIONS = """
all_version: [v2.1, v2.2]

official:
  - func: hardswish.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
    op_api: all_version
    gen_opapi:
      out:
        size: self
        dtype: self
      exec: aclnnHardswish

  - func: hardswish(Tensor self) -> Tensor
    op_api: [v2.1, newest]
    gen_opapi:
      structured_inherit: hardswish.out

  - func: roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
    op_api: all_version
    gen_opapi:
      out:
        size: our_own_helper(self, shifts)
        dtype: self
      exec: aclnnRoll

custom:
  - func: scatter_rows(Tensor rows, Tensor indices, int count, int skipped, bool scale) -> Tensor
    op_api: all_version
    gen_opapi:
      out:
        size: '{count, rows.size(-1)}'
        dtype: rows
      exec: aclnnEmbeddingDenseBackward

  - func: blend(Tensor start, Tensor end, Tensor weight) -> Tensor
    op_api: all_version
    gen_opapi:
      out: {size: start, dtype: start}
      exec: aclnnLerp
      cpu_scalar_op:
        - {param: weight, exec: aclnnLerps}

  - func: gate(Tensor x, int? dim=None) -> Tensor
    op_api: all_version
    gen_opapi:
      new_params:
        axis: dim.value_or(-1.5)
      y:
        size: op_infer::glu_npu_output_size(x, axis)
        dtype: x.scalar_type()
      exec: aclnnSwiGlu, x, axis, y

  - func: product(Tensor a, Tensor b) -> Tensor
    op_api: all_version
    gen_opapi:
      out:
        size: broadcast_ops_npu_output_size(a, b)
        dtype: at::native::result_type(a, b)
      exec: aclnnMul

  - func: retired(Tensor x) -> Tensor
    op_api: v2.1, v2.2
    gen_opapi:
      out: {size: x, dtype: x}
      exec: aclnnSin
"""
DERIVATIVES = """
backward:
  - name: product(Tensor a, Tensor b) -> Tensor
    a: product(grad, b)
    b: grad * a
    version: all_version
"""
VENDOR = """
custom:
  - func: tile(Tensor x, int count) -> Tensor
    op_api: all_version
    gen_opapi:
      out:
        size: '{size}'
        dtype: 'count > 2 ? at::kFloat : x.scalar_type()'
      exec: aclnnTestTile
"""
HEADER = """
aclnnStatus aclnnTestTileGetWorkspaceSize(const aclTensor *x, int64_t count, aclTensor *out,
    uint64_t *workspaceSize, aclOpExecutor **executor);
"""


def write(folder, text, name="op_plugin_functions.yaml"):
    (folder / name).write_text(textwrap.dedent(text))
    return folder / name


@pytest.fixture
def path(tmp_path):
    write(tmp_path, DERIVATIVES, "derivatives.yaml")
    return write(tmp_path, FUNCTIONS)


@pytest.fixture
def header(tmp_path):
    host_kernel("aclnnTestTile")(
        lambda x, count: x.repeat(count, 1).to(torch.float32 if count > 2 else x.dtype)
    )
    return write(tmp_path, HEADER, "aclnn_test_tile.h")


def assert_computes(ops):
    x, whole = torch.randn(4, 6), torch.arange(6)
    assert_close(ops.hardswish(x.npu()), F.hardswish(x))
    assert_close(ops.hardswish(x.npu(), out=torch.ones(1).npu()), F.hardswish(x))
    assert_close(ops.roll(x.npu(), [2], [1]), x.roll(2, 1))
    assert_close(ops.gate(x.npu()), F.silu(x[:, :3]) * x[:, 3:])
    assert_close(ops.gate(x.npu(), 0), F.silu(x[:2]) * x[2:])
    assert_close(ops.product(whole.npu(), x.npu()), whole * x)
    assert_close(ops.scatter_rows(x.npu(), whole[:4].npu(), 4, -1, False), x)
    for weight in (torch.tensor(0.25), torch.tensor([0.25]).npu()):
        assert_close(ops.blend(x.npu(), x.npu() * 5, weight), x * 2)

    a, b = on_npu([x.requires_grad_(), x.cos()])
    assert_close(torch.autograd.grad(ops.product(a, b).sum(), (a, b)), (b, a))


def test_a_file_loads_as_it_is(path):
    ops = load_ops(path)
    assert_computes(ops)
    assert not hasattr(ops, "retired")


def test_the_printed_file_does_the_same(path, capsys):
    assert main(["codegen", str(path), "--convert", "--namespace", "converted"]) == 0
    printed = capsys.readouterr().out
    assert "gen_opapi" not in printed
    assert_computes(load_ops(write(path.parent, printed, "ours.yaml")))


def test_torch_npus_kernels_are_replaced_only_when_asked(path):
    def launched_by_us(x):
        with trace() as calls:
            assert_close(F.hardswish(x.npu()), F.hardswish(x))
        return ours(calls)

    load_ops(path)
    assert launched_by_us(torch.randn(3)) == []
    load_ops(path, override=True)
    assert launched_by_us(torch.randn(3)) == ["aclnnHardswish"]


def test_a_prototype_comes_from_a_named_header(tmp_path, header):
    size = "c10::SmallVector<int64_t, 8>{x.size(0) * count, x.size(-1)}"
    path, x = write(tmp_path, VENDOR.format(size=size)), torch.randn(2, 3).half()
    with pytest.raises(ValueError, match=r":9: tile: we do not know the prototype.*--header"):
        load_ops(path)
    ops = load_ops(path, headers=header)
    assert_close(ops.tile(x.npu(), 2), x.repeat(2, 1))
    assert_close(ops.tile(x.npu(), 3), x.repeat(3, 1).float())


@pytest.mark.parametrize(
    "size",
    [
        "tile_output_size(x, count)",
        "[&] { return x.sizes(); }()",
        "x.sizes()); open(",
        "x.size(0) << 1",
        '__import__("pathlib").Path("ran").touch()',
    ],
)
def test_other_cpp_is_named_and_never_run(tmp_path, header, size, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path, VENDOR.format(size=size))
    with pytest.raises(ValueError, match="cannot translate") as caught:
        load_ops(path, headers=header)
    for part in (f"{path}:7: ", size, "`shapes`"):
        assert part in str(caught.value)
    assert not (tmp_path / "ran").exists()


def test_a_key_of_ours_takes_the_place_of_cpp(tmp_path, header):
    text = VENDOR.format(size="tile_output_size(x, count)")
    text += "    shapes: {out: {expr: '[count * x.shape[0], x.shape[1]]'}}\n"
    x = torch.randn(2, 3)
    assert_close(load_ops(write(tmp_path, text), headers=header).tile(x.npu(), 2), x.repeat(2, 1))


def test_a_file_loads_in_part_only_when_asked(path):
    path.write_text(FUNCTIONS.replace("op_infer::glu_npu_output_size", "halved"))
    with pytest.raises(ValueError, match=r"(?s)gate: cannot translate.*partial=True"):
        load_ops(path, namespace="in_part")
    assert not hasattr(torch.ops.in_part, "product")
    with pytest.warns(UserWarning, match="gate: cannot translate"):
        ops = load_ops(path, namespace="in_part", partial=True)
    assert ops.product(*on_npu([torch.tensor(2.0), torch.tensor(3.0)])).item() == 6
    assert not hasattr(ops, "gate")


def test_a_file_from_windows_gives_the_same(path):
    path.write_bytes(FUNCTIONS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert_computes(load_ops(path))


def test_an_input_in_the_outputs_place_is_refused(path):
    path.write_text(FUNCTIONS.replace("aclnnMul", "aclnnMul, out, b, a"))
    with pytest.raises(ValueError, match="the input a would be passed as"):
        load_ops(path)
