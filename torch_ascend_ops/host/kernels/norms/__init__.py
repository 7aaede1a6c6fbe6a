"""Layer, group, batch and RMS normalisation."""
