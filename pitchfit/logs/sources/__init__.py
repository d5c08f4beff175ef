"""From the paths that a user gives to the bytes of each log, past archives and compression."""
