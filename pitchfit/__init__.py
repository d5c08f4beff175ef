"""From robot-soccer simulator logs to a validated agent config."""

from pitchfit import moved

__version__ = "0.1.0"

moved.install()
