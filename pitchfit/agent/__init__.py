"""The runtime that plays with an exported config."""
