"""Host kernels in Python, one family to a file; docs/host-kernels.md shows how to add one."""
