"""Size and attribute rules, one module to a family of operators. All are loaded at the first check."""
