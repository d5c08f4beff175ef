"""Fitting a ball that slides and then rolls, when its spin is not seen."""
