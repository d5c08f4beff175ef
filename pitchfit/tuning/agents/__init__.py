"""Tuning an agent that is not ours, through its own parameter file and command."""
