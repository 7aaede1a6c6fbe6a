"""The host runtime's Python side. Its C++ side is in kernels/host."""
