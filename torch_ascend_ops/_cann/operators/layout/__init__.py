"""Making, joining, padding and rearranging tensors."""
