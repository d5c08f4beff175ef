"""The ways to play a ball, each with its path by the fitted model and its measured spread."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from pitchfit.agent.soccer.aiming import Aim, launched, usable
from pitchfit.ball.config import BallConfig
from pitchfit.gait.skills.config import Kick, Skills, Spread

DRIBBLE = ""
"""In place of a kick's name."""
DIRECTIONS = np.linspace(-np.pi, np.pi, 48, endpoint=False)
STATIONS = 16
"""A path is tabulated at so many distances, evenly from the start to where the ball stops."""
_TIMES = np.linspace(0, 4, 40) ** 2
_TOUCH = Spread(kicks=1, distance=0, distance_sd=0.35, direction_sd=0.22, falls=0)
_TOUCH_SECONDS = 2.0
_UNMEASURED = Spread(kicks=1, distance=0, distance_sd=0.1, direction_sd=0.1, falls=0)


@dataclass(frozen=True)
class Options:
    """Each field has a row for each option."""

    kick: np.ndarray
    direction: np.ndarray
    power: np.ndarray
    reach: np.ndarray
    distance_sd: np.ndarray
    direction_sd: np.ndarray
    falls: np.ndarray
    bearings: np.ndarray
    seconds: np.ndarray
    heights: np.ndarray
    """These three have a column for each of `STATIONS`."""

    @classmethod
    def joined(cls, parts: Sequence["Options"]) -> "Options":
        return cls(*(np.concatenate([getattr(x, f.name) for x in parts]) for f in fields(cls)))

    def station(self, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The index into the tables, for a row of distances for each option."""
        columns = np.minimum(distances / self.reach[:, None], 1) * (STATIONS - 1)
        return np.arange(len(columns))[:, None], np.rint(columns).astype(int)


def _option(aim: Aim, spread: Spread, *tables: np.ndarray) -> Options:
    row = (aim.kick, aim.direction, aim.power, aim.reach)
    sds = (max(spread.distance_sd, 0.02), max(spread.direction_sd, 0.02), spread.falls)
    return Options(*(np.array([each]) for each in (*row, *sds, *tables)))


def kicked(ball: BallConfig, kick: Kick, name: str, direction: float, power: float) -> Options:
    path = launched(ball, kick, 0j, direction, power).path(_TIMES)
    places = path[:, 0] + 1j * path[:, 1]
    distances = np.maximum.accumulate(np.abs(places))
    # The last hundredth of the way takes as long as the first half.
    stations = np.linspace(0, 0.99 * distances[-1], STATIONS)
    bearings = direction + np.angle(places * np.exp(-1j * direction)) * (distances > 0)
    tables = (
        np.interp(stations, distances, x) for x in (bearings, _TIMES, path[:, 2] - ball.floor)
    )
    aim = Aim(name, direction, power, max(float(distances[-1]), 1e-3), 0.0)
    return _option(aim, kick.spread or _UNMEASURED, *tables)


def touched(direction: float, length: float) -> Options:
    seconds = _TOUCH_SECONDS * np.linspace(0, 1, STATIONS) ** 2
    aim = Aim(DRIBBLE, direction, 1.0, length, 0.0)
    return _option(aim, _TOUCH, np.full(STATIONS, direction), seconds, np.zeros(STATIONS))


def fan(ball: BallConfig, skills: Skills, touch: float) -> Options:
    """Every usable kick, and a touch of that length, in each of `DIRECTIONS`."""
    kicks = ((name, skills.all_kicks[name]) for name in usable(skills))
    measured = tuple((name, Kick(launches=x.launches, spread=x.spread)) for name, x in kicks)
    return _fan(ball.model_dump_json(), measured, touch)


@lru_cache(maxsize=8)
def _fan(ball_json: str, kicks: tuple[tuple[str, Kick], ...], touch: float) -> Options:
    ball = BallConfig.model_validate_json(ball_json)
    parts = [touched(direction, touch) for direction in DIRECTIONS]
    for name, kick in kicks:
        powers = [each.power for each in kick.launches]
        for power in sorted({powers[len(powers) // 2], powers[-1]}):
            parts += [kicked(ball, kick, name, direction, power) for direction in DIRECTIONS]
    return Options.joined(parts)
