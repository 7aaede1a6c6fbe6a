"""Stand-ins for Huawei's packages, which the import hook offers under their own names."""
