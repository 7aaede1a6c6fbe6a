"""The "ascend" backend of torch.compile. backend.py shows the order of its steps."""
