"""Layers and functions on torch_npu's aclop path, forward and backward, against the CPU."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn

import torch_ascend_ops
from support.aclop import internal_formats, jit_compile  # noqa: F401
from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.filterwarnings("ignore:.*(internal.format|base format|NZ format)")

IMAGE, VOLUME, ROWS = (2, 18, 7, 6), (2, 4, 5, 6, 5), (6, 8)


def like(x, values):
    return torch.as_tensor(values).to(x.device)


def of_halves(function):
    return lambda x: function(*x.chunk(2))


def ctc(x):
    return F.ctc_loss(x.view(6, 2, 4).log_softmax(2), like(x, [[1, 2], [3, 0]]), [6, 5], [2, 1])


def put(x):
    y = x.clone()
    y[:, like(x, [1, 3])] = x[:, :2] * 2
    return y


# By the operators that the case must reach.
LAYERS = {
    "Conv2D Conv2DBackpropInput Conv2DBackpropFilter": (
        nn.Conv2d(18, 4, (3, 2), 2, 1, groups=2),
        IMAGE,
    ),
    "Conv2D": (nn.Conv1d(4, 3, 3, padding=2, dilation=2), (2, 4, 9)),
    "Conv2DTranspose": (nn.ConvTranspose2d(18, 4, 3, 2, 1, 1), IMAGE),
    "Conv3D Conv3DBackpropInput": (nn.Conv3d(4, 3, (2, 3, 2), (1, 2, 1), 1), VOLUME),
    "Conv3DTranspose": (nn.ConvTranspose3d(4, 3, 2, 2), VOLUME),
    "BNTrainingUpdate BNTrainingReduceGrad": (nn.BatchNorm2d(18), IMAGE),
    "BN3DTrainingUpdate": (nn.BatchNorm3d(4), VOLUME),
    "BNInfer BNInferGrad": (nn.BatchNorm2d(18).eval(), IMAGE),
    "LayerNorm LayerNormGrad": (nn.LayerNorm([7, 6]), IMAGE),
    "GroupNormSwish": (nn.GroupNorm(3, 18), IMAGE),
    "MaxPoolWithArgmaxV1 MaxPoolGradWithArgmaxV1": (nn.MaxPool2d(3, 2, 1, ceil_mode=True), IMAGE),
    "MaxPool3D MaxPool3DGrad": (nn.MaxPool3d(2, 2, ceil_mode=True), VOLUME),
    "AvgPoolV2 AvgPoolV2Grad": (nn.AvgPool2d(3, 2, 1, True, count_include_pad=False), IMAGE),
    "AvgPool3D AvgPool3DGrad": (nn.AvgPool3d(2, 1, 1), VOLUME),
    "AdaptiveAvgPool2d AdaptiveAvgPool2dGrad": (nn.AdaptiveAvgPool2d((3, 4)), IMAGE),
    "ResizeBilinearV2 ResizeBilinearV2Grad": (nn.Upsample((9, 4), mode="bilinear"), IMAGE),
    "ResizeNearestNeighborV2": (nn.Upsample(scale_factor=2), IMAGE),
    "ResizeD ResizeGradD": (nn.Upsample((9, 8), mode="bicubic"), IMAGE),
    "ResizeD": (nn.Upsample(7, mode="linear", align_corners=True), (2, 3, 4)),
    "UpsampleTrilinear3d": (nn.Upsample((3, 7, 4), mode="trilinear"), VOLUME),
    "UpsampleNearest3d": (nn.Upsample((3, 7, 4)), VOLUME),
    "MirrorPad PadV3Grad": (nn.ReflectionPad2d((1, 2, 3, 0)), IMAGE),
    "PadV3 PadV3Grad": (nn.ReplicationPad2d((1, 2, 3, 0)), IMAGE),
    "PadV3": (nn.ConstantPad2d((1, 2, 3, 0), 1.5), IMAGE),
    "Im2col Col2im": (nn.Unfold((2, 3), 1, 1, 2), IMAGE),
    "PRelu PReluGrad": (nn.PReLU(18), IMAGE),
    "GridSampler2D AffineGrid": (
        lambda x: F.grid_sample(
            x, F.affine_grid(x[:, 0, :2, :3], x.shape, False), align_corners=False
        ),
        IMAGE,
    ),
    "Mish MishGrad Elu CeluV2": (
        lambda x: F.mish(x) + F.elu(x, 2) + F.selu(x) + F.celu(x, 2),
        ROWS,
    ),
    "HardSwish HardSigmoid HardShrink SoftShrink": (
        lambda x: F.hardswish(x) + F.hardsigmoid(x) + F.hardshrink(x) + F.softshrink(x),
        ROWS,
    ),
    "Swish SoftplusV2 LogSigmoid LeakyRelu ThresholdV2D HardtanhGrad GLU": (
        lambda x: F.glu(
            F.silu(x)
            + F.softplus(x, 2)
            + F.logsigmoid(x)
            + F.leaky_relu(x)
            + F.threshold(x, 0.2, 1)
            + F.relu6(x)
        ),
        ROWS,
    ),
    "Sin Atan2 Erf LogAddExp Addcmul Lerp": (
        of_halves(
            lambda x, y: x.sin().atan2(y).erf().logaddexp2(y).addcmul(x, y, value=2).lerp(y, 0.3)
        ),
        ROWS,
    ),
    "MseLoss SmoothL1LossV2 SoftMarginLoss": (
        of_halves(
            lambda x, y: [
                loss(x, y.detach(), reduction=reduction)
                for loss in (F.mse_loss, F.smooth_l1_loss, F.soft_margin_loss)
                for reduction in ("mean", "none")
            ]
        ),
        ROWS,
    ),
    "BinaryCrossEntropy SigmoidCrossEntropyWithLogitsV2": (
        of_halves(
            lambda x, y: (
                F.binary_cross_entropy(x.sigmoid(), y.detach().sigmoid())
                + F.binary_cross_entropy_with_logits(x, y.detach().sigmoid())
            )
        ),
        ROWS,
    ),
    "NLLLoss NLLLossGrad LogSoftmaxGrad": (
        lambda x: [
            F.cross_entropy(x, like(x, [0, 7, 2, 2, 1, 3]), ignore_index=2, reduction=reduction)
            for reduction in ("mean", "none")
        ],
        ROWS,
    ),
    "CTCLossV2 CTCLossV2Grad": (ctc, ROWS),
    "GatherV2 EmbeddingDenseGrad": (lambda x: F.embedding(like(x, [[0, 2], [2, 5]]), x), ROWS),
    "Index IndexPutV2": (lambda x: put(x)[like(x, [4, 0, 4])], ROWS),
    "GatherElements ScatterElements": (lambda x: x.gather(1, like(x, [[0, 3, 3]] * 6)), ROWS),
    "ArgMaxWithValue ArgMinWithValue TopKV2 Sort": (
        lambda x: (x.max(1), x.min(0), x.topk(3), x.sort(0, True)),
        ROWS,
    ),
    "Cumsum ReduceProd ReduceLogSumExp": (lambda x: (x.cumsum(1), x.prod(0), x.logsumexp(1)), ROWS),
    "ReduceStdWithMean LpNormReduceV2 Renorm": (
        lambda x: (x.std(1), x.var(0), x.norm(3, 1), x.detach().renorm(2, 0, 2.5)),
        ROWS,
    ),
    "Roll ReverseV2 Tile Tril": (lambda x: x.roll(2, 1).flip(0).repeat(2, 1).tril(1), ROWS),
    "OneHot NonZero": (lambda x: (F.one_hot(x.argmax(1), 9), (x > 0).nonzero()), ROWS),
    "MatrixInverse Cdist": (
        lambda x: (x[:4, :4].detach().inverse(), torch.cdist(x[:2], x[2:], 3)),
        ROWS,
    ),
    "DynamicGRUV2": (nn.GRU(8, 5), (4, 3, 8)),
}


def assert_reaches(operators, function, *inputs, **options):
    with torch_ascend_ops.trace() as calls:
        assert_like_cpu(function, *inputs, **options)
    assert set(operators.split()) <= {call.name for call in calls}


@pytest.mark.parametrize("operators", LAYERS)
@pytest.mark.usefixtures("jit_compile")
def test_under_jit_compile(operators):
    function, shape = LAYERS[operators]
    assert_reaches(operators, function, leaf(*shape))


class Block(nn.Module):
    def __init__(self, tracks):
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 18, 3, bias=False),
            nn.BatchNorm2d(18, track_running_stats=tracks),
            nn.Hardswish(),
        )
        self.branch = nn.Sequential(nn.Conv2d(18, 18, 3, padding=1, groups=18), nn.SiLU())
        self.head = nn.Sequential(
            nn.AvgPool2d(2), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(18, 5)
        )

    def forward(self, x):
        x = self.stem(x)
        return self.head(x + self.branch(x)).log_softmax(1)


@pytest.mark.parametrize("compiles", [False, True])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-3), (torch.float16, 3e-2)])
@pytest.mark.usefixtures("internal_formats")
def test_a_network_in_internal_formats(request, compiles, dtype, tolerance):
    if compiles:
        request.getfixturevalue("jit_compile")
    options = {"dtype": dtype, "tolerance": tolerance}
    # torch_npu updates a float32 copy of 16-bit running statistics, and drops it.
    block = Block(tracks=dtype == torch.float32)
    assert_reaches("Conv2D Conv2DBackpropFilter", block, leaf(4, 3, 10, 10), **options)
