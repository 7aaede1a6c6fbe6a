"""The CPU kernel for Qwen2-VL preprocessing, and what its callers share."""
