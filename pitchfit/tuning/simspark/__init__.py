"""Tuning and judging a NAO on the real SimSpark."""
