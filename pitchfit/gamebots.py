"""GameBots, USARSim's text protocol: a line is a word and `{Key value}` groups."""

import math
import re
from dataclasses import dataclass

Vector = tuple[float, float, float]

BALL_CLASS = "USARBot.SoccerBall"
POSE_INTERVAL = 0.2
"""Seconds between poses, unless the server is configured otherwise."""
STAND_IN = "StandIn"
"""The game type with which pitchfit's stand-in server greets a client."""
BALL_FIRST = "robots that are spawned before the ball will not see it; spawn the ball first"

_GROUP = re.compile(r"\{([^{}]*)\}")
_MESSAGE = re.compile(r"\b([A-Z]{3,})\s*((?:\{[^{}]*\}\s*)+)")


@dataclass(frozen=True)
class Pose:
    """A ground-truth reading, in the server's own axes. Time and orientation can be missing."""

    name: str
    time: float | None
    location: Vector
    orientation: Vector | None


@dataclass(frozen=True)
class Message:
    word: str
    pairs: tuple[tuple[str, str], ...]
    """In order, with keys in lower case. A key can repeat."""

    def get(self, key: str) -> str | None:
        return next((value for name, value in self.pairs if name == key.lower()), None)

    def has(self, key: str, value: str) -> bool:
        return (self.get(key) or "").lower() == value.lower()

    @property
    def spawns_ball(self) -> bool:
        return self.word == "INIT" and self.has("ClassName", BALL_CLASS)

    @property
    def is_ground_truth(self) -> bool:
        return self.word == "SEN" and self.has("Type", "GroundTruth")

    def poses(self) -> list[Pose]:
        """The whole poses of a ground-truth message; each `Name` after the first starts another."""
        if not self.is_ground_truth:
            return []
        readings: list[dict[str, str]] = [{}]
        for key, value in self.pairs:
            if key in ("name", "location", "orientation"):
                if key in readings[-1]:
                    readings.append({})
                readings[-1][key] = value
        time = number(self.get("Time"))
        return [
            Pose(read.get("name", "GroundTruth"), time, location, vector(read.get("orientation")))
            for read in readings
            if (location := vector(read.get("location")))
        ]


def parse(line: str) -> list[Message]:
    """The messages in a line, passing over text around them and a last group that is cut short."""
    messages = []
    for word, groups in _MESSAGE.findall(line):
        pairs: list[tuple[str, str]] = []
        for group in _GROUP.findall(groups):
            words = re.sub(r"\s*,\s*", ",", group).split()
            pairs += zip((key.lower() for key in words[::2]), words[1::2], strict=False)
        messages.append(Message(word, tuple(pairs)))
    return messages


def number(text: str | None) -> float | None:
    """The finite number that `text` spells, or None."""
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def vector(text: str | None) -> Vector | None:
    """The three finite numbers that `x,y,z` spells, or None."""
    match [number(part) for part in (text or "").split(",")]:
        case [float(x), float(y), float(z)]:
            return x, y, z
    return None


def spell(value: float) -> str:
    """A number as the manual writes them: no exponent, no trailing zeros, no minus on zero."""
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def flip_z(location: Vector, z_down: bool) -> Vector:
    """From the wire's axes to z up, or back."""
    x, y, z = location
    return (x, y, -z) if z_down else location
