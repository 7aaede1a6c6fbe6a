"""Connects the host runtime to torch_npu as it loads, at the device's first use, and at exit."""
