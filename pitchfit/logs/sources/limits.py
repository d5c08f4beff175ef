"""Limits above anything real. Past one, a file is refused at once."""

LINE_BYTES = 16 * 2**20
"""A full scene of 22 robots is under 1 MiB."""
NESTING = 128
"""Open parentheses in a message; real ones reach 16."""
NODES = 50_000
"""Nodes in a scene; 22 robots have under 3,000."""
WRAPPERS = 4
"""Layers of compression and archives around a log."""
DECOMPRESSED_BYTES = 64 * 2**30
"""Of one log or archive; a 22-robot match at 0.02 s is 3 GiB."""
EXPANSION = 20_000
"""Decompressed over stored size. Matches reach 10, and an idle field a few thousand."""
EXPANSION_FREE_BYTES = 256 * 2**20
"""Below this size any expansion is allowed."""
MEMBERS = 100_000
"""Files in one archive."""
FAILURES = 2_000
"""Files that cannot be read, before an archive is given up."""
TABLE_BYTES = 256 * 2**20
TABLE_CELLS = 20_000_000
"""A table of tracks is read whole."""


def describe(size: int) -> str:
    return f"{size // 2**30} GiB" if size >= 2**30 else f"{size // 2**20} MiB"
