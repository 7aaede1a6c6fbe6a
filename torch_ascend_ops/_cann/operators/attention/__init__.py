"""Dense attention, for training and for inference."""
