"""Boxes: their overlap, coding, pooling and suppression."""
