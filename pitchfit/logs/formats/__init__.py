"""One reader a format. `recognition` picks it by the content."""
