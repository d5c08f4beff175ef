"""The self-contained HTML report, a section a file."""
