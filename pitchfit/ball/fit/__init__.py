"""Fitting the ladder of ball models. Start reading at `ladder`."""
