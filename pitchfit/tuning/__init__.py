"""Tuning: the optimiser and its workers, which serve any robot, and the walk's tasks."""
