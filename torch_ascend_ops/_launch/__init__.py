"""Calls CANN's C interface on torch_npu's tensors. The native part is in kernels/launcher."""
