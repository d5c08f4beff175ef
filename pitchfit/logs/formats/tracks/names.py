"""What a column's name says: its role, the marker it belongs to, and its unit."""

import re
import unicodedata
from dataclasses import dataclass

AXES = ("x", "y", "z")
PLACES = (*AXES, "height", "position")
"""`position` is along a line that the name does not give."""
QUATERNION = ("qw", "qx", "qy", "qz")
# The first of a role's names that a table has is the one used.
_NAMES = {
    "t": "t time times timestamp seconds elapsed elapsedtime simtime temps zeit tiempo tempo "
    "tid tijd gametime positiont",
    "frame": "frame frames framenumber frameno frameid frameindex frameidx cycle slice coords",
    "episode": "episode episodeid track trackid trackno trajectory traj trial run particle throw "
    "shot kick rally sequence id",
    "log": "log file",
    "marker": "marker object name label body bodypart robot",
    "fresh": "fresh",
    "confidence": "likelihood confidence conf probability prob visibility",
    "play_mode": "playmode",
    **{name: f"{name} quat{name[1]} orientation{name[1]} ball{name}" for name in QUATERNION},
}
_HEIGHTS = {"height", "h", "altitude", "hauteur", "hohe", "altura", "vertical"}
_POSITIONS = {"position", "pos", "distance", "displacement", "posicion", "weg", "strecke"}
_NUMBERING = {"run", "trial", "drop", "track", "throw"}
_NOT_TIMES = {"step", "diff", "difference", "interval", "left", "remaining", "half", "of"}
ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
RANKS = {name: rank for rank, name in enumerate(ROLES)}
_UNITS = {
    "m": "m meter meters metre metres",
    "cm": "cm centimeter centimeters centimetre centimetres",
    "mm": "mm millimeter millimeters millimetre millimetres",
    "in": "in inch inches",
    "ft": "ft feet",
    "px": "px pix pixel pixels",
    "s": "s sec secs second seconds",
    "ms": "ms msec millis milliseconds",
    "us": "us \u03bcs usec microseconds",
    "ns": "ns nsec nanoseconds",
}
UNITS = {name: unit for unit, names in _UNITS.items() for name in names.split()}
_LENGTHS = ("m", "cm", "mm", "in", "ft", "px")
_FILLER = {
    *["pos", "position", "p", "c", "coord", "coordinate", "center", "centre", "centroid"],
    *["of", "the", *_NUMBERING],
}
NOT_POSITIONS = {
    *["v", "vel", "velocity", "speed", "a", "acc", "accel", "acceleration", "d", "delta"],
    *["w", "omega", "spin", "rot", "rotation", "angle", "angular", "err", "error", "std", "force"],
    *["orientation", "quat", "quaternion"],
}


@dataclass(frozen=True)
class Meaning:
    role: str | None = None
    marker: str = ""
    unit: str | None = None
    rank: int = 0


def _words(name: str) -> list[str]:
    name = unicodedata.normalize("NFKD", name[:200])
    name = "".join(letter for letter in name if not unicodedata.combining(letter))
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).lower())


def unit_of(cell: str) -> str | None:
    """The unit that is all of a cell, such as `(mm)`."""
    return UNITS.get(" ".join(_words(cell)))


def meaning_of(name: str) -> Meaning:
    words, unit = _words_and_unit(name[:200])
    joined = "".join(words)
    if joined in ROLES:
        return Meaning(ROLES[joined], "", unit, RANKS[joined])
    if len(words) > 1 and ROLES.get(words[-1]) == "confidence":
        return Meaning("confidence")
    if joined in UNITS and UNITS[joined] in ("s", "ms") and unit not in _LENGTHS:
        return Meaning("t", "", UNITS[joined], len(RANKS))
    if glued := re.fullmatch(r"(ball|pos|p|c)([xyz])|([xyz])(pos|ball)|t([xyz])", joined):
        words = [word for word in glued.groups() if word]
    if not words or (NOT_POSITIONS & set(words) and not {"mass", "marker"} & set(words)):
        return Meaning()

    def place(role: str, rest: list[str], rank: int = 0) -> Meaning:
        return Meaning(role, " ".join(word for word in rest if word not in _FILLER), unit, rank)

    for axis, rest in ((words[-1], words[:-1]), (words[0], words[1:])):
        if axis in AXES:
            return place(axis, rest)
    if ("time" in words or words[0] == "t") and not _NOT_TIMES & set(words):
        return Meaning("t", "", unit, len(RANKS) + 1)
    for role, names in (("height", _HEIGHTS), ("x", {"horizontal"}), ("position", _POSITIONS)):
        if names & set(words):
            return place(role, [word for word in words if word not in names | _POSITIONS], 1)
    if unit in _LENGTHS and (words[0] in _NUMBERING or joined == "s"):
        return place("position", words[1:], 1)
    return Meaning()


def _words_and_unit(name: str) -> tuple[list[str], str | None]:
    words = _words(name)
    bracket = re.search(r"[(\[]([^()\[\]]{0,40})[)\]]([^()\[\]]*)$", name)
    if bracket and (before := _words(name[: bracket.start()])):
        after = _words(bracket[2])
        if not after or unit_of(bracket[1]):
            # An unknown unit is kept, so that the column is refused and not taken as SI.
            return before + after, unit_of(bracket[1]) or bracket[1].strip() or None
    if len(words) > 1 and words[-1] in UNITS:
        unit = UNITS[words.pop()]
        return words[:-1] if words[-1] == "in" and len(words) > 1 else words, unit
    return words, None
