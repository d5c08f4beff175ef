"""Legged gaits: the pendulum, kinematics, and identification from logs."""
