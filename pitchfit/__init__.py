"""From robot-soccer simulator logs to a validated agent config."""

__version__ = "0.1.0"
