"""The walk's part of an agent config."""

from pitchfit.documents import Record


class WalkConfig(Record):
    robot: str
