"""The adapter for SimSpark, and its NAO."""
