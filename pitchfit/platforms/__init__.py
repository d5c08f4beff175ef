"""One record a server: its robots, and the ground that their trials run on."""
