"""Made from native_functions.yaml by `make generate`."""
