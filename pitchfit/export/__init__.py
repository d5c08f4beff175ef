"""A fitted ball for other people's agents: as Python, as C++, and as plain values."""
