"""One folder for each family of operators: see docs/host-kernels.md. These names write a kernel."""

import torch

from ..._cann.checks import require
from ..._cann.types import Float32, Int8, Int32, Ints, Maybe, Out, OutList, Scalar, UInt64
from ..dispatch.aclop import aclop, aclop_table
from ..dispatch.kernel import kernel
from ..math.outputs import Operation, put, store, store_resized, write
from ..math.precision import wide

aten = torch.ops.aten
