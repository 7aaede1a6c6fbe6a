import logging

import accdata
import numpy as np
import pytest
import torch
from accdata import backend, ops
from accdata.pipeline import Pipeline, pipeline_def
from accdata.plugin.pytorch import to_accdata_tensorlist, to_torch_tensor, to_torch_tensorlist
from accdata.types import TensorDataType, TensorLayout
from PIL import Image
from torch.nn.functional import interpolate

from support.qwen2vl import noise, reference

NCHW, NHWC = TensorLayout.NCHW, TensorLayout.NHWC
STATISTICS = {"mean": [0.48, 0.45, 0.4], "std": [0.27, 0.26, 0.28]}
BYTES = noise(2, 40, 60, 3)
FLOATS = (BYTES.permute(0, 3, 1, 2).double() * (1 / 255)).float().contiguous()
PHOTO = noise(1, 90, 120, 3)


def build(*steps, **settings):
    """Chains (operator, keywords) pairs, and returns a function of torch tensors."""
    with Pipeline(**settings) as pipeline:
        nodes = [ops.external_source("images")]
        for operator, keywords in steps:
            nodes.append(operator(nodes[-1].output, **keywords))
        pipeline.build([node.spec for node in nodes], [nodes[-1].output])

    def run(*tensors, layout=None):
        (results,) = pipeline.run(images_1=to_accdata_tensorlist(list(tensors), layout))
        return to_torch_tensorlist(results)

    return run


def normalized(nchw, scale=1.0):
    mean, std = torch.tensor(list(STATISTICS.values())).view(2, 3, 1, 1)
    return (nchw - mean) / std * scale


def failing_with(code):
    return pytest.raises(RuntimeError, match=f"^Pipeline run failed with error code: {code}$")


@pytest.mark.parametrize("image", [BYTES, BYTES.permute(0, 3, 1, 2).contiguous()])
def test_to_tensor(image):
    assert torch.equal(build((ops.to_tensor, {}))(image)[0], FLOATS)
    (nhwc,) = build((ops.to_tensor, {"layout": NHWC}))(image)
    assert torch.equal(nhwc, FLOATS.permute(0, 2, 3, 1))
    assert nhwc.is_contiguous()


@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_resize_crop(mode):
    run = build(
        (ops.resize_crop, {"resize": (25, 90), "crop": (20, 31), "interpolation_mode": mode})
    )
    expected = interpolate(FLOATS, (25, 90), mode=mode, align_corners=False)[..., 2:22, 29:60]
    torch.testing.assert_close(run(FLOATS), [expected])


def test_normalize_keeps_the_layout():
    run = build((ops.normalize, {**STATISTICS, "scale": 2.0}))
    expected = normalized(FLOATS, 2)
    torch.testing.assert_close(run(FLOATS), [expected])
    torch.testing.assert_close(run(FLOATS.movedim(1, 3).contiguous()), [expected.movedim(1, 3)])


@pytest.mark.parametrize(
    ("keywords", "top", "left"),
    [
        ({}, 3, 6),
        ({"round_mode": "truncate"}, 2, 5),
        ({"crop_pos_h": 0.0, "crop_pos_w": 1.0}, 0, 11),
    ],
)
def test_the_fused_operator_places_its_crop(keywords, top, left):
    arguments = {"resize": (25, 41), "crop": (20, 30), **STATISTICS, **keywords}
    resized = interpolate(FLOATS, (25, 41), mode="bilinear")
    expected = normalized(resized[..., top : top + 20, left : left + 30])
    torch.testing.assert_close(
        build((ops.to_tensor_resize_crop_norm, arguments))(BYTES), [expected]
    )


@pytest.mark.parametrize("auto_fuse", [True, False])
@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
@pytest.mark.parametrize("image", [BYTES, BYTES.permute(0, 3, 1, 2).contiguous()])
def test_fusion_changes_no_result(image, mode, auto_fuse, caplog):
    caplog.set_level(logging.DEBUG, "accdata")
    run = build(
        (ops.to_tensor, {}),
        (ops.resize_crop, {"resize": (25, 41), "crop": (20, 30), "interpolation_mode": mode}),
        (ops.normalize, STATISTICS),
        auto_fuse=auto_fuse,
    )
    assert ("ToTensor+ResizeCrop+Normalize" in caplog.text) == auto_fuse
    expected = normalized(interpolate(FLOATS, (25, 41), mode=mode)[..., 2:22, 5:35])
    torch.testing.assert_close(run(image), [expected])


def test_an_inner_result_can_be_an_output_and_dead_operators_are_dropped():
    with Pipeline() as pipeline:
        source = accdata.external_source("x")
        floats = accdata.to_tensor(source.output)
        resized = accdata.resize_crop(floats.output, (20, 20))
        last = accdata.normalize(resized.output, **STATISTICS)
        dead = accdata.resize_crop(source.output, (1, 1))
    pipeline.set_outputs(last.output, floats.output.name)
    pipeline.build([node.spec for node in (dead, last, resized, floats, source)])
    outputs = pipeline.run(x_1=to_accdata_tensorlist([BYTES]))
    expected = [normalized(interpolate(FLOATS, (20, 20), mode="bilinear")), FLOATS]
    torch.testing.assert_close([to_torch_tensor(output[0]) for output in outputs], expected)


@pytest.mark.parametrize("size", [(90, 120), (150, 100), (28, 5700)])
def test_qwen_resizes_horizontally_first_at_any_aspect_ratio(size):
    images = [noise(1, *size, 3, seed=seed) for seed in range(2)]
    height, width = (round(side / 28) * 28 for side in size)
    run = build((ops.qwen_fusion_op, STATISTICS), num_threads=512)
    for image, actual in zip(images, run(*images), strict=True):
        resized = Image.fromarray(image[0].numpy()).resize((width, size[0])).resize((width, height))
        options = {"image_mean": STATISTICS["mean"], "image_std": STATISTICS["std"]}
        expected, _ = reference([resized], do_resize=False, **options)
        torch.testing.assert_close(actual, expected, rtol=0, atol=1e-6)


def test_results_outlive_later_runs_and_threads_are_restored():
    run, threads = build((ops.to_tensor, {}), queue_depth=2), torch.get_num_threads()
    results = [run(torch.full_like(BYTES, level))[0] for level in range(5)]
    assert [round(result.mean().item() * 255) for result in results] == [0, 1, 2, 3, 4]
    assert torch.get_num_threads() == threads


def test_views_with_gaps_are_read_correctly():
    run = build((ops.to_tensor, {}))
    assert torch.equal(run(BYTES[:, 5:30, ::2])[0], FLOATS[..., 5:30, ::2])
    assert torch.equal(run(BYTES[0].permute(2, 0, 1)[None])[0], FLOATS[:1])
    assert torch.equal(run(BYTES.permute(0, 3, 1, 2), layout=NCHW)[0], FLOATS)


def test_the_plugin_shares_memory_in_memory_order():
    (tensor,) = to_accdata_tensorlist([BYTES.permute(0, 3, 1, 2)])
    assert (tensor.Shape(), tensor.Layout()) == ([2, 40, 60, 3], NHWC)
    assert tensor.RawDataPtr() == to_torch_tensor(tensor).data_ptr() == BYTES.data_ptr()
    for wrong in BYTES, [BYTES.double()], [BYTES[..., :2]], [BYTES.to("npu")]:
        with pytest.raises(TypeError):
            to_accdata_tensorlist(wrong)


def test_backend_tensors():
    array = FLOATS.numpy().copy()
    shared, copied, raw, text = backend.new_tensorlist(4)
    shared.ShareData(array, NCHW)
    copied.Copy(array)
    raw.ShareTorchData(array.ctypes.data, array.shape, NCHW, TensorDataType.FP32)
    text.Copy("cat.jpg")
    array += 1
    assert np.array_equal(shared, array)
    assert np.array_equal(raw, array)
    assert np.array_equal(memoryview(copied), FLOATS)
    assert (text.DataType(), bytes(text)) == (backend.types.TensorDataType.CHAR, b"cat.jpg")
    with pytest.raises(TypeError):
        to_torch_tensor(text)
    with pytest.raises(RuntimeError, match="float64"):
        copied.Copy(array.astype(float))


def test_the_backend_alone():
    source = backend.new_op("ExternalSource").AddOutput("x")
    pipeline = backend.new_instance(1, 1, 2, True)
    assert pipeline.Build([source], ["y"]) == backend.ErrorCode.H_PIPELINE_ERROR
    assert pipeline.Build([source], ["x"]) == backend.ErrorCode.H_OK
    (copies,) = pipeline.Run({"x": to_accdata_tensorlist([BYTES])}, True)
    assert torch.equal(to_torch_tensor(copies[0]), BYTES)
    assert copies[0].RawDataPtr() != BYTES.data_ptr()


@pytest.mark.parametrize(
    ("operator", "keywords", "tensors", "code"),
    [
        (ops.normalize, STATISTICS, [FLOATS, FLOATS[:1]], 4),
        (ops.normalize, STATISTICS, [FLOATS[0]], 4),
        (ops.normalize, {**STATISTICS, "mean": [2.0, 0.0, 0.0]}, [FLOATS], 4),
        (ops.normalize, {**STATISTICS, "std": [1.0, 0.0, 1.0]}, [FLOATS], 4),
        (ops.to_tensor_resize_crop_norm, {"resize": (20, 20)}, [BYTES], 4),
        (ops.resize_crop, {"resize": (9, 20)}, [FLOATS], 5),
        (ops.resize_crop, {"resize": (20, 10**9)}, [FLOATS], 5),
        (ops.to_tensor_resize_crop_norm, {"resize": (20, 20), "crop_pos_w": 1.5}, [BYTES], 5),
        (ops.qwen_fusion_op, STATISTICS, [BYTES], 5),
        (ops.qwen_fusion_op, STATISTICS, [PHOTO.float()], 5),
        (ops.qwen_fusion_op, STATISTICS, [PHOTO[:, :27]], 5),
        (ops.qwen_fusion_op, {**STATISTICS, "temporal_patch_size": 1}, [PHOTO], 5),
        (ops.qwen_fusion_op, {**STATISTICS, "min_pixels": 99}, [PHOTO], 5),
        (ops.qwen_fusion_op, {**STATISTICS, "min_pixels": 100, "max_pixels": 200}, [PHOTO], 5),
        (ops.to_tensor, {}, [BYTES, BYTES], 7),
        (ops.to_tensor, {}, [FLOATS], 7),
        (ops.qwen_fusion_op, STATISTICS, [PHOTO.movedim(3, 1).contiguous()], 8),
        (ops.to_tensor_resize_crop_norm, {"resize": (20, 20), "layout": NHWC}, [BYTES], 8),
        (ops.to_tensor, {}, [BYTES[:, :9]], 13),
    ],
)
def test_error_codes_of_a_run(operator, keywords, tensors, code):
    run = build((operator, keywords))
    with failing_with(code) as failure:
        run(*tensors)
    assert str(failure.value.__cause__)
    with failing_with(12):
        run(*tensors)


def test_error_codes_of_a_pipeline():
    with Pipeline() as pipeline:
        source = ops.external_source("x")
    for specs, outputs in ([source.spec], []), ([source.spec], ["y"]), ([source.spec] * 2, ["x_1"]):
        with pytest.raises(RuntimeError, match=r"runtime error: ErrorCode.H_PIPELINE_ERROR! \(10"):
            pipeline.build(specs, outputs)
    pipeline.build([source.spec], [source.output])
    with pytest.raises(RuntimeError, match=r"H_PIPELINE_STATE_ERROR! \(12"):
        pipeline.build([source.spec], [source.output])
    with failing_with(10):
        pipeline.run(x=to_accdata_tensorlist([BYTES]))
    with failing_with(7):
        pipeline.run()
    with pytest.raises(TypeError, match="TensorList"):
        pipeline.run(x_1=[BYTES])
    with pytest.raises(ValueError, match="queue_depth must be 2 to 128"):
        Pipeline(queue_depth=1)


@pytest.mark.parametrize(
    ("operator", "keywords", "error"),
    [
        (ops.normalize, {**STATISTICS, "mean": [0, 0, 0]}, TypeError),
        (ops.normalize, {**STATISTICS, "scale": 2}, TypeError),
        (ops.normalize, {**STATISTICS, "std": [1.0]}, ValueError),
        (ops.resize_crop, {"resize": (20, 20), "crop": (21, 20)}, ValueError),
        (ops.resize_crop, {"resize": 20}, ValueError),
        (
            ops.to_tensor_resize_crop_norm,
            {"resize": (20, 20), "interpolation_mode": "bicubic"},
            ValueError,
        ),
    ],
)
def test_arguments_are_checked_at_once(operator, keywords, error):
    with pytest.raises(error):
        build((operator, keywords))


def test_pipeline_def():
    def graph(layout=NCHW):
        source = ops.external_source("x")
        floats = ops.to_tensor(source.output, layout)
        return [source.output], [source.spec, floats.spec], [floats.output]

    pipeline, (node,) = pipeline_def(batch_size=2)(graph)(layout=NHWC, num_threads=3)
    assert (pipeline.batch_size, pipeline.num_threads) == (2, 3)
    (results,) = pipeline.run(**{node.name: to_accdata_tensorlist([BYTES, BYTES])})
    assert [result.Layout() for result in results] == [NHWC, NHWC]
    with pytest.raises(AssertionError, match="colour"):
        pipeline_def(graph)(colour=1)
    with pytest.raises(RuntimeError, match="input_nodes, op_specs, outputs"):
        pipeline_def(lambda: None)()
