"""SimSpark and its NAO."""
