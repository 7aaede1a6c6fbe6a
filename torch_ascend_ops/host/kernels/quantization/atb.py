"""ATB's quantisation to int8, which is one kind of its elementwise operation."""

from ...math.quantization import static_int8
from .. import kernel

kernel("ElewiseOperation", trial=False, has_cpp_entry=True)(static_int8)
