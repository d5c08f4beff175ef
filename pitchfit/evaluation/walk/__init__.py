"""Calibrating and judging the walk."""
