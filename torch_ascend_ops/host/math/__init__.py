"""The mathematics that kernels share, each piece once. It works on CPU tensors, and declares no kernel."""
