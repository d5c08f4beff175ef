"""All that decides a run: the actor's 17 values, the sizes and the floor."""

from collections.abc import Mapping

from pydantic import Field

from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.documents import Record, parse, suggestion
from pitchfit.errors import PitchfitError

TIMESTEP = 0.002
FLOOR = ("friction", "contact_time")
DRIVES = ("drive_period", "drive_threshold", "swing_drive_amp", "lift_drive_amp")


class Geometry(Record):
    """In metres. The defaults are this project's choice: the original's are not published."""

    segment_spacing: float = Field(0.45, ge=0.05, le=5)
    end_hip_offset: float = Field(0.08, ge=0.01, le=2)
    middle_hip_offset: float = Field(0.25, ge=0.01, le=2)
    """Wider, since one middle foot balances two feet on the other side."""
    leg_length: float = Field(0.15, ge=0.02, le=2)
    foot_drop: float = Field(0.07, ge=0, le=2)
    """How far a foot hangs below its leg in the middle of its travel."""


class Floor(Record):
    friction: float = Field(1.0, gt=0, le=5)
    contact_time: float = Field(0.02, ge=2 * TIMESTEP, le=0.05)
    """MuJoCo's contact time constant, in seconds. Stiffness goes as its inverse square."""


class Setup(Record):
    config: HexapodConfig = HexapodConfig()
    geometry: Geometry = Geometry()
    floor: Floor = Floor()

    def changed(self, values: Mapping[str, object], source: str = "hexapod") -> "Setup":
        """A checked copy. Each name is a field of one of the three parts, or its title."""
        parts = {part: record.model_dump() for part, record in self}
        for typed, value in values.items():
            part, name = _place(typed, source)
            parts[part][name] = value
        return Setup(**{part: parse(type(old), parts[part], source) for part, old in self})

    def value(self, typed: str, source: str = "hexapod") -> float | str:
        part, name = _place(typed, source)
        return getattr(getattr(self, part), name)


def _place(typed: str, source: str) -> tuple[str, str]:
    if _bare(typed) not in _PLACES:
        names = [name for _, name in _PLACES.values()]
        mend = suggestion(str(typed), names) or f"; the names are {', '.join(names)}"
        raise PitchfitError(f"{source}: unknown name {typed}{mend}")
    return _PLACES[_bare(typed)]


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, str(name))).lower()


_PLACES = {_bare(name): (part, name) for part, record in Setup() for name, _ in record}
