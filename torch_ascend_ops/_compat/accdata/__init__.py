"""The API of Huawei's accdata package, on torch_ascend_ops. docs/accdata.md lists the differences."""

from .ops import (
    external_source,
    normalize,
    qwen_fusion_op,
    resize_crop,
    to_tensor,
    to_tensor_resize_crop_norm,
)
from .pipeline import Pipeline
from .plugin.pytorch import to_accdata_tensorlist, to_torch_tensorlist

__all__ = [
    "Pipeline",
    "external_source",
    "normalize",
    "qwen_fusion_op",
    "resize_crop",
    "to_accdata_tensorlist",
    "to_tensor",
    "to_tensor_resize_crop_norm",
    "to_torch_tensorlist",
]
