"""accdata reports numbers. Here each number comes with its cause."""

from __future__ import annotations

import enum


class ErrorCode(enum.IntEnum):
    H_OK = 0
    H_COMMON_ERROR = 1
    H_COMMON_UNKNOWN_ERROR = 2
    H_COMMON_LOGGER_ERROR = 3
    H_COMMON_INVALID_PARAM = 4
    H_COMMON_OPERATOR_ERROR = 5
    H_COMMON_NULLPTR = 6
    H_SINGLEOP_ERROR = 7
    H_FUSIONOP_ERROR = 8
    H_USEROP_ERROR = 9
    H_PIPELINE_ERROR = 10
    H_PIPELINE_BUILD_ERROR = 11
    H_PIPELINE_STATE_ERROR = 12
    H_TENSOR_ERROR = 13
    H_THREADPOOL_ERROR = 14


class PipelineFault(Exception):
    def __init__(self, code: ErrorCode, cause: str) -> None:
        super().__init__(code, cause)
        self.code, self.cause = code, cause

    def __str__(self) -> str:
        return self.cause


def require(condition: object, code: ErrorCode, cause: str) -> None:
    if not condition:
        raise PipelineFault(code, cause)
