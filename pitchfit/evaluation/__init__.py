"""Calibrating and judging a tuned robot: trials, matches and their events."""
