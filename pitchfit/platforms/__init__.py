"""One record for each server, so that no other module asks which server it is on.

To add a server, write its `Platform` in a folder of its own here, and add it to `PLATFORMS`.
"""

from typing import TYPE_CHECKING

from pitchfit.errors import PitchfitError
from pitchfit.platforms.rcsssmj.record import Rcsssmj
from pitchfit.platforms.record import Platform
from pitchfit.platforms.simspark.record import Simspark

if TYPE_CHECKING:
    from pitchfit.gait.config import WalkConfig

PLATFORMS: dict[str, Platform] = {each.name: each for each in (Rcsssmj(), Simspark())}


def platform_of(walk: "WalkConfig") -> Platform:
    """The record of the server that `walk` is for, as in `platform_of(config.walk).agent_port`."""
    if walk.server not in PLATFORMS:
        raise PitchfitError(
            f"the config is for a {walk.robot.name} on {walk.server}; "
            f"pitchfit can join only {', '.join(PLATFORMS)}"
        )
    return PLATFORMS[walk.server]


def robots() -> dict[str, Platform]:
    """Every robot's name, with the record of its server."""
    return {robot: each for each in PLATFORMS.values() for robot in each.robots()}
