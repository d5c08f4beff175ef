"""What happened in a match, and what it shows of each team."""
