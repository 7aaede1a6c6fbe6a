"""Upsampling, and sampling on a grid."""
