"""decode_jpeg against torchvision's CPU decoder, on files that Pillow writes."""

import io
import struct

import pytest
import torch
import torchvision
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from torchvision.io import ImageReadMode
from torchvision.transforms.functional import pil_to_tensor

import torch_ascend_ops
from support import ours

pytestmark = pytest.mark.matrix("checking", "address")

pytestmark = pytest.mark.filterwarnings("ignore:.*(deprecated|TorchCodec)")

MODES = [ImageReadMode.UNCHANGED, ImageReadMode.GRAY, ImageReadMode.RGB]


def picture(width=67, height=45, mode="RGB"):
    bands = Image.getmodebands(mode)
    generator = torch.Generator().manual_seed(width * height)
    noise = torch.randint(256, (height, width, bands), dtype=torch.uint8, generator=generator)
    return Image.frombytes(mode, (width, height), noise.numpy().tobytes())


def saved(image, format="JPEG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def tensor(data):
    return torch.tensor(list(data), dtype=torch.uint8)


def segment(marker, payload):
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def after_start(data, inserted):
    return data[:2] + inserted + data[2:]


def assert_as_cpu(data, mode=ImageReadMode.UNCHANGED, **options):
    expected = torchvision.io.decode_jpeg(tensor(data), mode, **options)
    actual = torchvision.io.decode_jpeg(tensor(data), mode, device="npu", **options)
    assert actual.device.type == "npu"
    torch.testing.assert_close(actual.cpu(), expected, rtol=0, atol=0)


@settings(max_examples=200)
@given(
    width=st.integers(1, 70),
    height=st.integers(1, 70),
    colours=st.sampled_from(["RGB", "L", "CMYK"]),
    mode=st.sampled_from(MODES),
    subsampling=st.sampled_from([0, 1, 2]),
    progressive=st.booleans(),
    quality=st.sampled_from([20, 75, 100]),
)
def test_equals_cpu(width, height, colours, mode, **options):
    assert_as_cpu(saved(picture(width, height, colours), **options), mode)


@pytest.mark.parametrize("mode", MODES)
def test_ycck_and_untransformed_rgb(mode):
    cmyk = bytearray(saved(picture(mode="CMYK")))
    cmyk[cmyk.index(b"Adobe") + 11] = 2
    assert_as_cpu(cmyk, mode)
    assert_as_cpu(saved(picture(), keep_rgb=True), mode)


@pytest.mark.parametrize("mode", [*MODES, "rgb"])
def test_a_list_of_grey_and_colour_files(mode):
    files = [
        tensor(saved(picture(20 + i, 30, colours))) for i, colours in enumerate(["L", "RGB"] * 4)
    ]
    with torch_ascend_ops.trace() as calls:
        images = torchvision.io.decode_jpeg(files, mode, device="npu")
    assert ours(calls) == ["acldvppDecodeJpeg"] * 8
    torch.testing.assert_close(
        [image.cpu() for image in images], torchvision.io.decode_jpeg(files, mode), rtol=0, atol=0
    )


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("order", ["<", ">"])
def test_exif_orientation(orientation, order):
    exif = Image.Exif()
    exif.endian = order
    exif.update({0x010F: "maker", 0x0112: orientation})
    data = saved(picture(), exif=exif)
    assert_as_cpu(data, apply_exif_orientation=True)
    assert_as_cpu(data)


def exif_data(orientation=None, *, order=">", kind="H", padding=0):
    """`kind` is the struct code of the tag's type."""
    tiff = (b"MM" if order == ">" else b"II") + struct.pack(f"{order}HI", 42, 8 + padding)
    tag = 0x0112 if orientation is not None else 0x0128
    entry = struct.pack(f"{order}HHHI{kind}", 1, tag, {"H": 3, "I": 4}[kind], 1, orientation or 0)
    return tiff + bytes(padding) + entry.ljust(18, b"\0")


def exif(data):
    return segment(0xE1, b"Exif\0\0" + data)


def xmp(text):
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0<rdf:Description " + text)


SPLIT_EXIF = exif_data(7, padding=70_000)
ORIENTED = {
    "xmp first": xmp(b"/>") + exif(exif_data(6)),
    "a maker's segment first": segment(0xE1, b"FLIR\0\0" + exif_data(3)) + exif(exif_data(8)),
    "xmp attribute": xmp(b'tiff:Orientation="5"/>'),
    "xmp element": xmp(b'a="tiff:Orientation"><tiff:Orientation>8</tiff:Orientation>'),
    "exif without the tag": exif(exif_data()) + xmp(b'tiff:Orientation="6"/>'),
    "exif outranks xmp": xmp(b'tiff:Orientation="6"/>') + exif(exif_data(3)),
    "even if it turns nothing": xmp(b'tiff:Orientation="6"/>') + exif(exif_data(1)),
    "two exifs": exif(exif_data(6)) + exif(exif_data(3)),
    "exif in two segments": exif(SPLIT_EXIF[:60_000]) + exif(SPLIT_EXIF[60_000:]),
    "the prefix twice": exif(b"Exif\0\0" + exif_data(6)),
    "a long": exif(exif_data(6, kind="I")),
    "a little-endian long": exif(exif_data(6, order="<", kind="I")),
}


@pytest.mark.parametrize("device", ["npu", "cpu"])
@pytest.mark.parametrize("segments", ORIENTED.values(), ids=ORIENTED)
def test_orientation_is_pillows(segments, device):
    data = after_start(saved(picture()), segments)
    expected = pil_to_tensor(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    actual = torch_ascend_ops.decode_jpeg(tensor(data), device=device, apply_exif_orientation=True)
    torch.testing.assert_close(actual.cpu(), expected, rtol=0, atol=0)


@pytest.mark.parametrize(
    "oddity",
    [
        segment(0xE1, b"Exif\0\0" + saved(picture(16, 8))),
        segment(0xE1, b"Exif\0\0II*\0\xff\xff\xff\xff"),
        segment(0xE2, b"ICC_PROFILE\0\x05\x01junk"),
        segment(0xFE, b"note") + b"stray\xff\xff",
    ],
    ids=["thumbnail", "bad exif", "bad icc chunk", "stray bytes"],
)
def test_odd_headers(oddity):
    assert_as_cpu(after_start(saved(picture()), oddity) + b"trailing", apply_exif_orientation=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(picture())[:1200], "incomplete or truncated"),
        (saved(picture())[:40], "incomplete or truncated"),
        (saved(picture(), "PNG"), "Not a JPEG file"),
        (b"", "non-empty"),
    ],
    ids=["half", "header only", "png", "empty"],
)
def test_bad_files_are_refused_before_any_launch(data, cause):
    with pytest.raises(RuntimeError):
        torchvision.io.decode_jpeg(tensor(data))
    with torch_ascend_ops.trace() as calls:
        with pytest.raises(RuntimeError, match=cause):
            torch_ascend_ops.decode_jpeg(tensor(data))
        with pytest.raises(RuntimeError, match=f"index 1: .*{cause}"):
            torch_ascend_ops.decode_jpeg([tensor(saved(picture())), tensor(data)])
    assert calls == []


def test_a_header_past_the_pixel_limit_is_refused_before_allocation():
    data = bytearray(saved(picture()))
    size = data.index(b"\xff\xc0") + 5
    data[size : size + 4] = struct.pack(">HH", 20000, 20000)
    torch.npu.reset_peak_memory_stats()
    with pytest.raises(RuntimeError, match="20000 x 20000; the limit is 268,435,456"):
        torch_ascend_ops.decode_jpeg(tensor(data))
    assert torch.npu.max_memory_allocated() == torch.npu.memory_allocated()


@settings(max_examples=400)
@given(
    progressive=st.booleans(),
    edits=st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_fuzzed_files_decode_or_raise(progressive, edits):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = bytearray(saved(picture(24, 20), exif=exif, progressive=progressive))
    for position, byte in edits:
        data[position % len(data)] = byte
    try:
        image = torch_ascend_ops.decode_jpeg(tensor(data), apply_exif_orientation=True)
    except RuntimeError:
        return
    channels, *sides = torchvision.io.decode_jpeg(tensor(data)).shape
    assert list(image.shape) in ([channels, *sides], [channels, *sides[::-1]])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (([],), ValueError),
        ((["bytes"],), ValueError),
        ((torch.zeros(9),), RuntimeError),
        ((torch.zeros(3, 3, dtype=torch.uint8),), RuntimeError),
        ((tensor(saved(picture())), ImageReadMode.RGB_ALPHA), RuntimeError),
        ((tensor(saved(picture())), "sepia"), KeyError),
    ],
)
def test_bad_arguments_raise_as_on_the_cpu(arguments, error):
    for device in ("cpu", "npu"):
        with pytest.raises(error):
            torchvision.io.decode_jpeg(*arguments, device=device)


def test_devices():
    file = tensor(saved(picture()))
    expected = torchvision.io.decode_jpeg(file)
    for device in ("npu:1", torch.device("npu", 0), "cpu"):
        for image in torch_ascend_ops.decode_jpeg([file] * 3, device=device):
            assert image.device == torch.device(device)
            assert torch.equal(image.cpu(), expected)
    with torch.npu.device(1):
        assert {image.device.index for image in torch_ascend_ops.decode_jpeg([file] * 9)} == {1}


def test_the_stock_function_still_scripts():
    file = tensor(saved(picture()))
    scripted = torch.jit.script(torchvision.io.decode_jpeg)
    assert torch.equal(scripted(file), torchvision.io.decode_jpeg(file))


def test_npu_loader_goes_by_content(tmp_path):
    from torchvision_npu.datasets._folder import _npu_loader

    path = tmp_path / "photo.jpg"
    for data in (saved(picture(), "PNG"), saved(picture(mode="L"))):
        path.write_bytes(data)
        expected = torchvision.transforms.functional.pil_to_tensor(Image.open(path).convert("RGB"))
        image = _npu_loader(path)
        assert image.device.type == "npu"
        assert torch.equal(image.cpu(), expected[None])
    path.write_text("no image")
    for unreadable in (path, tmp_path / "missing.jpg"):
        with pytest.raises(RuntimeError):
            _npu_loader(unreadable)


def test_a_file_of_endless_scans_is_refused():
    data = saved(picture(), progressive=True)
    last_scan = data[data.rindex(b"\xff\xda") : -2]
    assert_as_cpu(data[:-2] + last_scan * 400 + data[-2:])
    with pytest.raises(RuntimeError, match="the limit is 500"):
        torch_ascend_ops.decode_jpeg(tensor(data[:-2] + last_scan * 500 + data[-2:]))


def test_every_thread_follows_inference_mode():
    files = [tensor(saved(picture()))] * 100
    with torch.inference_mode():
        assert all(image.is_inference() for image in torch_ascend_ops.decode_jpeg(files))
    assert not any(image.is_inference() for image in torch_ascend_ops.decode_jpeg(files))
