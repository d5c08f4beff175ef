"""The tactics' defaults for a NAO."""

from pydantic import Field

from pitchfit.agent.soccer.config import TABLE, Role, Tactics

_ATTACK = tuple(
    (side, "shoot", "shoot", "shoot") for side in ("clear_left", "shoot", "clear_right")
)


class NaoTactics(Tactics):
    """Its kick has one power, so it cannot dribble or pass short: every kick is at the goal."""

    table: dict[Role, tuple[tuple[str, ...], ...]] = TABLE | {"attacker": _ATTACK}
    least_chance: float = Field(0.0, ge=0, le=1)
