"""torch's dtypes by CANN's aclDataType codes."""

import torch

ACL_DTYPES = {
    0: torch.float32,
    1: torch.float16,
    2: torch.int8,
    3: torch.int32,
    4: torch.uint8,
    6: torch.int16,
    7: torch.uint16,
    8: torch.uint32,
    9: torch.int64,
    10: torch.uint64,
    11: torch.float64,
    12: torch.bool,
    16: torch.complex64,
    17: torch.complex128,
    27: torch.bfloat16,
    33: torch.complex32,
    35: torch.float8_e5m2,
    36: torch.float8_e4m3fn,
}

# torch has no arithmetic for these, and no name for two of them: see host/math/narrow.py.
INT4: torch.dtype = torch.int4  # type: ignore[attr-defined]
HIFLOAT8 = torch.bits8
E8M0 = torch.float8_e8m0fnu
FLOAT4_E2M1 = torch.float4_e2m1fn_x2
FLOAT4_E1M2 = torch.bits4x2
NARROW_ACL_DTYPES = {29: INT4, 34: HIFLOAT8, 37: E8M0, 40: FLOAT4_E2M1, 41: FLOAT4_E1M2}
# As torch_npu calls them.
BORROWED_DTYPE_NAMES = {HIFLOAT8: "hifloat8", FLOAT4_E1M2: "float4_e1m2fn_x2"}
