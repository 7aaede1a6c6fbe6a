"""Hand-written logic that entries of native_functions.yaml name, and the public functions."""
