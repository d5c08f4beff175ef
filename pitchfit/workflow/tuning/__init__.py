"""Tunings under MLflow, for stages and commands alike. All of them run through `driver`."""
