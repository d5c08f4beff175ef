"""Recording ball launches on a running server."""
