"""Lets a program that never uses the npu run as it did before we made torch_npu load.

These mends belong to the host runtime. A machine with a card has the faults that they undo, so
under `run` a mended call is also a finding.
"""
