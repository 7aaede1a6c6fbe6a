"""Classifies a JPEG with timm's ResNet-18, decoded and run on the NPU, and checks it on the CPU.

python examples/classify_jpeg.py photo.jpg
"""

import argparse
from pathlib import Path

import timm
import torch
from PIL import Image, ImageOps
from timm.data import ImageNetInfo
from torch import Tensor, nn
from torchvision.io import ImageReadMode, read_file
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional as transforms

import torch_ascend_ops

MODEL = "hf-hub:timm/resnet18.a1_in1k"


@torch.no_grad()
def classify(model: nn.Module, image: Tensor) -> Tensor:
    """The probability of each class, computed on the image's device."""
    config = timm.data.resolve_model_data_config(model)
    side = config["input_size"][-1]
    x = transforms.resize(image / 255, [int(side / config["crop_pct"])], InterpolationMode.BICUBIC)
    x = transforms.normalize(transforms.center_crop(x, [side, side]), config["mean"], config["std"])
    return model.to(image.device)(x[None])[0].softmax(0).cpu()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jpeg", type=Path)
    path = parser.parse_args().jpeg
    if not path.is_file():
        parser.error(f"{path} is not a file")
    image = torch_ascend_ops.decode_jpeg(
        read_file(str(path)), ImageReadMode.RGB, "npu", apply_exif_orientation=True
    )
    by_pillow = transforms.pil_to_tensor(ImageOps.exif_transpose(Image.open(path)).convert("RGB"))

    model = timm.create_model(MODEL, pretrained=True).eval()
    on_cpu, on_npu = classify(model, by_pillow), classify(model, image)
    names = ImageNetInfo()
    print("   npu    cpu")
    for index in on_npu.topk(5).indices.tolist():
        print(f"{on_npu[index]:.4f} {on_cpu[index]:.4f}  {names.index_to_description(index)}")
    print(f"largest difference: {(on_npu - on_cpu).abs().max():.1e}")
    torch.testing.assert_close(on_npu, on_cpu, rtol=0, atol=1e-2)


if __name__ == "__main__":
    main()
