"""aclop kernels for the commonest arithmetic, which `jit_compile=True` selects below Ascend950."""

from collections.abc import Callable

import torch
from torch import Tensor

from .._kernel import aclop, store

# Operators without attributes: each is a function of its inputs, and has one output.
_POINTWISE: dict[str, Callable[..., Tensor]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "AxpyV2": lambda x, y, alpha: x + alpha * y,
    "BitwiseAnd": torch.bitwise_and,
    "BitwiseOr": torch.bitwise_or,
    "Ceil": torch.ceil,
    "ClipByValueV2": torch.clamp,
    "Equal": torch.eq,
    "Exp": torch.exp,
    "Floor": torch.floor,
    "Greater": torch.gt,
    "GreaterEqual": torch.ge,
    "Invert": torch.bitwise_not,
    "IsFinite": torch.isfinite,
    "Less": torch.lt,
    "LessEqual": torch.le,
    "LogicalAnd": torch.logical_and,
    "LogicalNot": torch.logical_not,
    "LogicalOr": torch.logical_or,
    "Maximum": torch.maximum,
    "Minimum": torch.minimum,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "NotEqual": torch.ne,
    "Pow": torch.pow,
    "RealDiv": torch.div,
    "Reciprocal": torch.reciprocal,
    "Relu": torch.relu,
    "ReluGrad": lambda grad, x: torch.where(x > 0, grad, 0),
    "Rsqrt": torch.rsqrt,
    "SelectV2": torch.where,
    "Sigmoid": torch.sigmoid,
    "SigmoidGrad": lambda y, grad: grad * y * (1 - y),
    "Sqrt": torch.sqrt,
    "Square": torch.square,
    "Sub": torch.sub,
    "Tanh": torch.tanh,
    "TanhGrad": lambda y, grad: grad * (1 - y * y),
    "TensorEqual": lambda x, y: torch.tensor(torch.equal(x, y)),
}
_REDUCTIONS: dict[str, Callable[..., Tensor]] = {
    "ReduceAll": torch.all,
    "ReduceAny": torch.any,
    "ReduceMax": torch.amax,
    "ReduceMean": torch.mean,
    "ReduceMin": torch.amin,
    "ReduceSum": torch.sum,
}


def _declare_pointwise(name: str, function: Callable[..., Tensor]) -> None:
    @aclop(name)
    def pointwise(*tensors: Tensor) -> None:
        store(tensors[-1], function(*tensors[:-1]))


def _declare_reduction(name: str, function: Callable[..., Tensor]) -> None:
    @aclop(name)
    def reduction(x: Tensor, dims: Tensor, out: Tensor, keep_dims: bool) -> None:
        store(out, function(x, dims.tolist(), keep_dims))


for _name, _function in _POINTWISE.items():
    _declare_pointwise(_name, _function)
for _name, _function in _REDUCTIONS.items():
    _declare_reduction(_name, _function)


@aclop("Log")
def log(x: Tensor, out: Tensor, base: float, scale: float, shift: float) -> None:
    natural = torch.log(scale * x + shift)
    store(out, natural if base == -1 else natural / torch.tensor(base).log())


@aclop("IsClose")
def is_close(x: Tensor, y: Tensor, out: Tensor, rtol: float, atol: float, equal_nan: bool) -> None:
    store(out, torch.isclose(x, y, rtol, atol, equal_nan))


@aclop("ArgMaxV2")
def argmax(x: Tensor, dim: Tensor, out: Tensor, keep_dims: bool) -> None:
    store(out, x.argmax(int(dim), keep_dims))


@aclop("SoftmaxV2")
def softmax(x: Tensor, out: Tensor, axes: list[int]) -> None:
    (dim,) = axes
    store(out, x.softmax(dim))


@aclop("LogSoftmaxV2")
def log_softmax(x: Tensor, out: Tensor, axes: list[int]) -> None:
    (dim,) = axes
    store(out, x.log_softmax(dim))


@aclop("SoftmaxGrad")
def softmax_grad(y: Tensor, grad: Tensor, out: Tensor, axes: list[int]) -> None:
    store(out, y * (grad - (grad * y).sum(axes, keepdim=True)))


@aclop("BatchMatMul")
def batch_matmul(x: Tensor, y: Tensor, out: Tensor, adj_x1: bool, adj_x2: bool) -> None:
    store(out, (x.mT if adj_x1 else x) @ (y.mT if adj_x2 else y))


@aclop("MatMul")
def matmul(x: Tensor, y: Tensor, *rest: Tensor, transpose_x1: bool, transpose_x2: bool) -> None:
    *bias, out = rest
    product = (x.mT if transpose_x1 else x) @ (y.mT if transpose_x2 else y)
    store(out, sum(bias, product))
