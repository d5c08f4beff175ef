"""Tuning the biped walk."""
