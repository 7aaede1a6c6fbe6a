"""The `torch-ascend-ops` command: one module to a subcommand."""
