"""A Python kernel's CPU views serve again in later launches: see Note [Reused views]."""

import dataclasses
import gc

import pytest
import torch

from torch_ascend_ops._cann.c_types import CType
from torch_ascend_ops._cann.types import Out
from torch_ascend_ops._operator import Prototype
from torch_ascend_ops.host.dispatch import user_kernels
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS
from torch_ascend_ops.host.dispatch.phases import load_kernels

pytestmark = pytest.mark.matrix("address")


@pytest.fixture
def negate_with(monkeypatch):
    """Makes `torch.neg` call a function on its input's view, after it has done its work."""

    def install(afterwards):
        def function(self: torch.Tensor, out: Out) -> None:
            torch.neg(self, out=out)
            afterwards(self)

        load_kernels()
        kernel = dataclasses.replace(ACLNN_KERNELS["aclnnNeg"], function=function, trial=False)
        monkeypatch.setitem(ACLNN_KERNELS, "aclnnNeg", kernel)

    return install


def count_uses(view):
    view.uses = getattr(view, "uses", 0) + 1
    return view.uses


def test_a_view_serves_again_and_shows_the_new_values(negate_with):
    uses, x = [], torch.zeros(3, 7).npu()
    negate_with(lambda view: uses.append(count_uses(view)))
    assert [x.fill_(step).neg()[0, 0].item() for step in range(9)] == list(range(0, -9, -1))
    # Another view may take its place now and then.
    assert max(uses) > 1


def test_one_address_serves_other_shapes_strides_and_dtypes():
    x = torch.randn(6, 6)
    on_npu = x.npu()
    looks = [torch.t, torch.flatten, lambda x: x.view(torch.int32), lambda x: x[:3], lambda x: x]
    for look in looks * 3:
        assert look(on_npu).neg().cpu().equal(look(x).neg())


ALTERATIONS = {
    "transposed": torch.Tensor.t_,
    "reshaped": lambda view: view.unsqueeze_(0),
    "moved": lambda view: view.set_(torch.zeros(4, 4)),
    "differentiable": torch.Tensor.requires_grad_,
}


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_a_view_that_a_kernel_altered_is_dropped(alteration, negate_with):
    x = torch.randn(4, 4)
    on_npu = x.npu()
    negate_with(ALTERATIONS[alteration])
    for _ in range(3):
        assert on_npu.neg().cpu().equal(-x)


def test_a_view_that_a_kernel_holds_is_not_lent_again(negate_with):
    held, x = [], torch.ones(5).npu()
    negate_with(held.append)
    x.neg(), x.neg(), x.neg()
    torch.npu.synchronize()
    assert len(set(map(id, held))) == 3


def test_a_view_from_inference_mode_is_not_written_outside_it():
    x = torch.ones(5).npu()
    for step in range(4):
        with torch.inference_mode(step % 2 == 0):
            x.neg_()
    assert x.tolist() == [1] * 5


def test_a_search_for_tensors_finds_no_view_of_freed_memory():
    x = torch.ones(1234, 3).npu()
    x.neg().neg()
    torch.npu.synchronize()
    found = [each for each in gc.get_objects() if type(each) is torch.Tensor and each.is_cpu]
    assert not [each for each in found if each.shape == x.shape]


@pytest.fixture
def run_in_place(monkeypatch):
    """Runs a user's function as an in-place kernel, on a view that the bridge might lend."""
    name = "aclnnInplaceOfAUser"
    monkeypatch.setattr(user_kernels, "_closures", lambda *_: None)
    monkeypatch.setitem(ACLNN_KERNELS, name, None)

    def run(function, view):
        prototype = Prototype(name, ((CType.TENSOR.value, "self"),), ())
        user_kernels.declare_kernel(name, prototype, function, allocator="")
        ACLNN_KERNELS[name].call([view])

    return run


def test_a_users_function_gets_tensors_of_its_own(run_in_place):
    uses, view = [], torch.ones(2)
    for _ in range(2):
        run_in_place(lambda self: uses.append(count_uses(self)), view)
    assert uses == [1, 1]


@pytest.mark.parametrize("transpose", [torch.t, torch.Tensor.t_, lambda x: x.t().detach()])
@pytest.mark.parametrize("is_inference", [False, True])
def test_a_users_function_may_return_its_input_rearranged(transpose, is_inference, run_in_place):
    with torch.inference_mode(is_inference):
        view = torch.arange(4).view(2, 2).clone()
        run_in_place(transpose, view)
    assert view.tolist() == [[0, 2], [1, 3]]
