"""ATB's choice of experts, against float64 formulas."""

import torch
import torch_npu

from support.npu import assert_near, on_npu


def ints(values):
    return torch.tensor(values, dtype=torch.int32)


def test_group_topk():
    scores = torch.tensor([[9, 1, 1, 6, 6, 1, 7, 4, 1]]).half()
    for summed, kept in ((1, [9, 1, 1, 0, 0, 0, 7, 4, 1]), (2, [0, 0, 0, 6, 6, 1, 7, 4, 1])):
        ours = scores.npu()
        torch_npu._npu_group_topk(ours, k=2, group_num=3, n=summed)
        assert ours.tolist() == [kept]


def test_choosing_experts():
    x, bias = torch.tensor([[0.0, 1, 3, -2]] * 2), torch.tensor([0.5, 0, 0, 0])
    mapping = on_npu(
        {"mapping_num": ints([2, 1, 1, 1]), "mapping_table": ints([[0, 4], [1, 0], [2, 0], [3, 0]])}
    )
    options = {
        "group_num": 2,
        "group_topk": 1,
        "n": 2,
        "k": 2,
        "scale": 2.0,
        "enable_expert_mapping": True,
    }
    weights, experts = torch_npu.atb.npu_fused_add_topk_div(
        *on_npu([x, bias]), **mapping, **options
    )
    assert experts.tolist() == [[0, 1], [4, 1]]
    shares = x[:, :2].double().sigmoid()
    assert_near(weights, 2 * shares / shares.sum(1, keepdim=True))
