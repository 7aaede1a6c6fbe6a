"""Takes a call from the bridge to its Python kernel: declaring kernels, both phases, users' kernels."""
