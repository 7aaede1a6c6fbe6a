"""Trains a small mixture of experts twice: with torch_npu's fused operators, and in plain torch."""

import copy
from typing import Any

import torch
import torch_npu
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, silu

WIDTH, HIDDEN, EXPERTS, CHOSEN, CLASSES = 16, 32, 4, 2, 5


def grouped(x: Tensor, weight: Tensor, ends: Tensor, axis: int = 0) -> Tensor:
    options = {"group_list": ends, "group_type": axis, "split_item": 3}
    return torch_npu.npu_grouped_matmul([x], [weight], **options)[0]


class GroupedLinear(torch.autograd.Function):
    """torch_npu gives npu_grouped_matmul no gradient. Both of its gradients are grouped products."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, ends: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight, ends)
        return grouped(x, weight, ends)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None]:
        x, weight, ends = ctx.saved_tensors
        return grouped(grad, weight.mT, ends), grouped(x.t(), grad, ends, axis=2), None


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(WIDTH, WIDTH)
        self.router = nn.Linear(WIDTH, EXPERTS)
        self.up = nn.Parameter(torch.randn(EXPERTS, WIDTH, 2 * HIDDEN) / WIDTH**0.5)
        self.down = nn.Parameter(torch.randn(EXPERTS, HIDDEN, WIDTH) / HIDDEN**0.5)
        self.head = nn.Linear(WIDTH, CLASSES)

    def forward(self, x: Tensor) -> Tensor:
        x = self.embed(x)
        return self.head(
            x + (self.fused_experts(x) if x.device.type == "npu" else self.plain_experts(x))
        )

    def fused_experts(self, x: Tensor) -> Tensor:
        # The gradient needs the scores, which out_flag asks for.
        weights, experts, _ = torch_npu.npu_moe_gating_top_k(
            self.router(x), CHOSEN, norm_type=1, out_flag=True
        )
        tokens, rows = torch_npu.npu_moe_token_permute(x, experts)
        ends = torch_npu.npu_moe_compute_expert_tokens(
            experts.flatten().sort().values, EXPERTS
        ).long()
        hidden = torch_npu.npu_swiglu(GroupedLinear.apply(tokens, self.up, ends))
        return torch_npu.npu_moe_token_unpermute(
            GroupedLinear.apply(hidden, self.down, ends), rows, weights
        )

    def plain_experts(self, x: Tensor) -> Tensor:
        scores, experts = self.router(x).sigmoid().topk(CHOSEN)
        gate, value = torch.einsum("tw,tcwh->tch", x, self.up[experts]).chunk(2, -1)
        results = torch.einsum("tch,tchw->tcw", silu(gate) * value, self.down[experts])
        return (results * (scores / scores.sum(1, keepdim=True))[..., None]).sum(1)


def losses(model: Model, x: Tensor, labels: Tensor, steps: int) -> list[float]:
    optimizer = torch.optim.SGD(model.parameters(), lr=0.3)
    history = []
    for _ in range(steps):
        loss = cross_entropy(model(x), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        history.append(loss.item())
    return history


def train_both(steps: int = 70) -> tuple[list[float], list[float]]:
    """The losses of the fused model, and of the plain one in float64 on the CPU."""
    torch.manual_seed(0)
    model, x, labels = Model(), torch.randn(64, WIDTH), torch.randint(CLASSES, (64,))
    fused = losses(copy.deepcopy(model).to("npu"), x.to("npu"), labels.to("npu"), steps)
    return fused, losses(model.double(), x.double(), labels, steps)


if __name__ == "__main__":
    print("step  fused     plain")
    for step, (fused_loss, plain_loss) in enumerate(zip(*train_both(), strict=True)):
        print(f"{step:4}  {fused_loss:.6f}  {plain_loss:.6f}")
