"""From JPEG files to the image tokens of a small Qwen2-VL vision tower, on the NPU.

Usage: python examples/qwen2vl.py [JPEG ...]
Without files it draws two. The tower has random weights, so nothing is downloaded.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import torch
from PIL import Image
from torchvision.io import ImageReadMode, read_file
from transformers.models.qwen2_vl.configuration_qwen2_vl import Qwen2VLVisionConfig
from transformers.models.qwen2_vl.modeling_qwen2_vl import Qwen2VisionTransformerPretrainedModel

from torch_ascend_ops import decode_jpeg, qwen2vl_preprocess


def draw_samples(folder: Path) -> list[Path]:
    Image.effect_mandelbrot((640, 480), (-2, -1.2, 1, 1.2), 60).save(folder / "mandelbrot.jpg")
    Image.radial_gradient("L").resize((150, 300)).convert("RGB").save(folder / "gradient.jpg")
    return sorted(folder.iterdir())


def main(paths: list[Path]) -> None:
    # Preprocessing runs on the CPU, so decode there. permute makes a view, which the kernel reads.
    encoded = [read_file(str(path)) for path in paths]
    decoded = decode_jpeg(encoded, ImageReadMode.RGB, device="cpu", apply_exif_orientation=True)
    images = [image.permute(1, 2, 0) for image in decoded]
    pixel_values, grid = qwen2vl_preprocess(images, max_pixels=224 * 224, device="npu")

    torch.manual_seed(0)
    config = Qwen2VLVisionConfig(depth=2, embed_dim=64, hidden_size=96, num_heads=4)
    tower = Qwen2VisionTransformerPretrainedModel(config).eval()
    with torch.no_grad():
        expected = tower(pixel_values.cpu(), grid.cpu()).pooler_output
        tokens = tower.to("npu")(pixel_values, grid).pooler_output

    counts = (grid.cpu().prod(1) // config.spatial_merge_size**2).tolist()
    for path, image, own in zip(paths, images, tokens.split(counts), strict=True):
        print(f"{path.name}: {list(image.shape)} -> tokens {list(own.shape)} on {own.device}")
    torch.testing.assert_close(tokens.cpu(), expected, rtol=1e-2, atol=1e-3)
    print("The tokens agree with those of the same tower on the CPU.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([Path(name) for name in sys.argv[1:]] or draw_samples(Path(scratch)))
