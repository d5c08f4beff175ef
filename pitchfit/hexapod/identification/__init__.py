"""Recovering the four drive parameters from a logged run."""
