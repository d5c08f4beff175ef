"""Judging a fitted ball on episodes that it was not fitted to."""
