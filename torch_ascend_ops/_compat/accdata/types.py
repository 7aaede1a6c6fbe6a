"""How a tensor's memory is described."""

import enum


class TensorLayout(enum.IntEnum):
    NCHW = 0
    NHWC = 1
    PLAIN = 2


class TensorDataType(enum.IntEnum):
    FP32 = 0
    UINT8 = 4
    CHAR = 13
