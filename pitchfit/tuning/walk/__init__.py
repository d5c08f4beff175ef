"""Tuning and measuring the biped walk."""
