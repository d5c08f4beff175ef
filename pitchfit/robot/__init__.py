"""A robot as data: its description, read from its model file or identified from logs."""
