"""Turns operator YAML into Python: text -> `model` -> emitters, which only read the model.

The wheel ships this folder as torch_ascend_ops._codegen.
"""
