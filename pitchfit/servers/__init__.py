"""Wire protocols, and starting a server."""
