"""Matrix products: plain, quantised, and fused with a collective."""
