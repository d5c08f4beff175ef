"""Calibrating and judging the kicks, the get-ups and the play."""
