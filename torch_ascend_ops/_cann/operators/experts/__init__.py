"""Mixture-of-experts layers: gating, routing, and the experts' products."""
