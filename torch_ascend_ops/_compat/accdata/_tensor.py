"""accdata's tensors: a torch tensor, and a label that says which axis is which."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch

from torch_ascend_ops._vision._buffer import BufferExporter
from torch_ascend_ops._vision.inputs import from_numpy

from .types import TensorDataType, TensorLayout

TORCH_DTYPES = {TensorDataType.FP32: torch.float32, TensorDataType.UINT8: torch.uint8}
DATA_TYPES = {dtype: data_type for data_type, dtype in TORCH_DTYPES.items()}


class Tensor(BufferExporter):
    def __init__(
        self, data: torch.Tensor | None = None, layout: TensorLayout = TensorLayout.PLAIN
    ) -> None:
        self._hold(
            torch.empty(0, dtype=torch.uint8, device="cpu") if data is None else data, layout
        )

    def _hold(self, data: torch.Tensor, layout: TensorLayout) -> None:
        self._data, self._layout, self._type = data, TensorLayout(layout), DATA_TYPES[data.dtype]

    def _cloned(self) -> Tensor:
        clone = Tensor(self._data.clone(), self._layout)
        clone._type = self._type
        return clone

    def __buffer__(self, flags: int) -> memoryview:
        return self._data.numpy().data

    def Shape(self) -> list[int]:
        return list(self._data.shape)

    def Layout(self) -> TensorLayout:
        return self._layout

    def DataType(self) -> TensorDataType:
        return self._type

    def RawDataPtr(self) -> int:
        # An address says nothing of strides.
        self._data = self._data.contiguous()
        return self._data.data_ptr()

    def ShareData(self, b: Any, layout: TensorLayout = TensorLayout.PLAIN) -> None:
        array = np.asarray(memoryview(b.encode() if isinstance(b, str) else b))
        if array.dtype not in (np.uint8, np.float32):
            raise RuntimeError(f"accdata takes buffers of uint8 or float32, not {array.dtype}")
        self._hold(from_numpy(array), layout)
        if isinstance(b, str):
            self._type = TensorDataType.CHAR

    def Copy(self, b: Any, layout: TensorLayout = TensorLayout.PLAIN) -> None:
        self.ShareData(b, layout)
        self._data = self._data.clone(memory_format=torch.contiguous_format)

    def ShareTorchData(
        self, ptr: int, shape: Sequence[int], layout: TensorLayout, dtype: TensorDataType
    ) -> None:
        """The caller keeps the memory alive."""
        torch_dtype = TORCH_DTYPES[dtype]
        memory = (ctypes.c_char * (math.prod(shape) * torch_dtype.itemsize)).from_address(ptr)
        self._hold(torch.frombuffer(memory, dtype=torch_dtype).view(*shape), layout)


class TensorList:
    def __init__(self, tensors: Iterable[Tensor] = ()) -> None:
        self._tensors = list(tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def __getitem__(self, index: int) -> Tensor:
        return self._tensors[index]

    def __iter__(self) -> Iterator[Tensor]:
        return iter(self._tensors)
