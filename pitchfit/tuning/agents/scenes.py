"""The scenes that pitchfit sets for an agent, and how it scores them from the server's frames."""

import cmath
import math
import random
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pitchfit.documents import Record
from pitchfit.errors import PitchfitError
from pitchfit.platforms.stagehand import Lying, Placement

Figures = dict[str, float]
"""`score`, and whatever else is reported."""

_FALLEN_HEIGHT, _FALLEN_TILT = 0.55, math.cos(math.radians(60))
_UP_HEIGHT, _UP_TILT, _UP_SECONDS = 0.7, math.cos(math.radians(35)), 1.0
"""Heights are shares of the standing height."""
_KEPT_IN_A_FALL = 0.25
_MOVED = 0.02
_STRIKE_SECONDS = 0.5
"""Touches this soon after the first are the same kick."""
_SPEED_SECONDS = 0.2
"""Speed is taken over this long, as frames leave out moves of under 5 mm."""
_AT_REST, _PUSHED, _REACH = 0.02, 0.15, 1.0
_CARRIED = 1.0
"""A robot that goes this far in a frame was moved by the referee."""

_KICK = {"robot": (-0.5, 0, 0), "ball": (0, 0), "play_mode": "kick_off", "seconds": 15}
_DEFAULTS: dict[str | None, dict[str, Any]] = {
    None: _KICK,
    "kick": _KICK,
    "kick_at": _KICK,
    "sprint": {"robot": (-10, 0, 0), "ball": (10, 0), "play_mode": "play_on", "seconds": 8},
    "get_up": {"robot": (-5, 0, 0), "ball": (0, 0), "play_mode": "play_on", "seconds": 10},
}
Share = Annotated[float, Field(ge=0)]


class Scene(Record):
    """In metres and degrees, on the field of the left team, which attacks towards +x."""

    task: Literal["kick", "kick_at", "sprint", "get_up"] | None = None
    robot: tuple[float, float, float]
    ball: tuple[float, float]
    play_mode: Literal["kick_off", "play_on"]
    seconds: float = Field(gt=0, le=200)
    """How long the agent has. SimSpark stops for half-time at 300 s."""
    wait: float | None = Field(None, ge=0, le=600)
    """Between the agent's joining and the scene. By default, what suits the server."""
    scatter: tuple[Share, Share] = (0.01, 2.0)
    """The seed moves the robot by up to these metres along each axis, and these degrees."""
    direction: Annotated[float | None, BeforeValidator(lambda x: None if x == "any" else x)] = 0.0
    """Along which a kick's distance is measured, or None for whichever way the ball goes."""
    target: tuple[float, float] | None = None
    lying: Literal["back", "front", "either"] = "either"
    stand: float = Field(2.0, ge=0, le=60)
    """How long after a kick the robot must stay up."""
    fall_penalty: float = Field(1.0, ge=0)
    """Metres that a fall costs, besides three quarters of those that were gained."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, given: Any) -> Any:
        given = {"task": given} if isinstance(given, str) else given
        if not isinstance(given, dict):
            return given
        task = given.get("task")
        defaults = _DEFAULTS.get(task, _KICK) if isinstance(task, str) else _KICK
        match given.get("ball"):
            case [int(x) | float(x), int(y) | float(y)] if defaults is _KICK and (x or y):
                defaults = defaults | {"robot": (x - 0.5, y, 0), "play_mode": "play_on"}
        return defaults | given

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if (self.task == "kick_at") != (self.target is not None):
            raise ValueError("`task: kick_at` and `target: [X, Y]` go together")
        if self.play_mode == "kick_off" and (self.ball != (0, 0) or self.robot[0] > 0):
            raise ValueError(
                "a kick-off has the ball at [0, 0] and the robot in its own half, where x is "
                "negative; or give `play_mode: play_on`"
            )
        if self.robot[:2] == self.ball:
            raise ValueError("the robot and the ball are in the same place")
        return self

    @property
    def goal(self) -> Literal["maximise", "minimise"]:
        return "minimise" if self.task in ("kick_at", "get_up") else "maximise"

    def credit(self, metres: float, fell: float) -> float:
        """A fixed price would make a long kick worth a fall, or teach the robot not to try."""
        return min(metres, _KEPT_IN_A_FALL * metres) - self.fall_penalty if fell else metres

    def placement(self, seed: int) -> Placement:
        draw, (metres, degrees) = random.Random(seed), self.scatter
        x, y, heading = (
            value + draw.uniform(-reach, reach)
            for value, reach in zip(self.robot, (metres, metres, degrees), strict=True)
        )
        sides: tuple[Lying, ...] = ("back", "front") if self.lying == "either" else (self.lying,)
        lying = draw.choice(sides) if self.task == "get_up" else None
        return Placement(x, y, math.radians(heading), lying)


@dataclass(frozen=True)
class Moment:
    """A frame of the scene. Places on the ground are x + iy."""

    time: float
    ball: complex
    robot: complex
    height: float
    """The torso's, as a share of its standing height."""
    uprightness: float
    is_in_play: bool = True
    """False once the referee has stepped in."""

    @property
    def is_fallen(self) -> bool:
        return self.height < _FALLEN_HEIGHT or self.uprightness < _FALLEN_TILT

    @property
    def is_up(self) -> bool:
        return self.height > _UP_HEIGHT and self.uprightness > _UP_TILT


def watch(scene: Scene, moments: Iterator[Moment], dismiss: Callable[[], None]) -> Figures:
    """Follow the scene to its end. `dismiss` sends the robot off, so that the ball rolls alone."""
    if scene.task == "sprint":
        return _sprint(scene, moments)
    if scene.task == "get_up":
        return _get_up(scene, moments)
    if scene.task is None:
        next(now for now in moments if now.time >= scene.seconds)
        return {}
    end, speed, fell = _kick(scene, moments, dismiss)
    travel = end - complex(*scene.ball)
    if scene.direction is None:
        travel = complex(abs(travel))
    else:
        travel *= cmath.rect(1, -math.radians(scene.direction))
    figures = {"distance": travel.real, "sideways": abs(travel.imag), "speed": speed}
    if scene.target is None:
        return {"score": scene.credit(travel.real, fell), **figures, "falls": fell}
    miss, away = abs(end - complex(*scene.target)), math.dist(scene.ball, scene.target)
    return {"score": away - scene.credit(away - miss, fell), "miss": miss, **figures, "falls": fell}


def _kick(
    scene: Scene, moments: Iterator[Moment], dismiss: Callable[[], None]
) -> tuple[complex, float, float]:
    """Where one kick leaves the ball, its top speed, and whether the robot fell.

    The kick is over once the ball rests, is touched again, or is taken by the referee.
    """
    end, fell = complex(*scene.ball), False
    for first in moments:
        if abs(first.ball - end) > _MOVED and first.is_in_play:
            break
        if first.is_fallen or first.time > scene.seconds or not first.is_in_play:
            return end, 0.0, float(first.is_fallen)
    recent, is_over, is_watched = deque([first]), False, True
    fastest, slowest = 0.0, math.inf
    for now in moments:
        since = now.time - first.time
        fell |= is_watched and now.is_fallen
        recent.append(now)
        while now.time - recent[1].time > _SPEED_SECONDS - 0.01:
            recent.popleft()
        speed = abs(now.ball - recent[0].ball) / max(now.time - recent[0].time, 0.02)
        if since > _STRIKE_SECONDS:
            slowest = min(slowest, speed)
            is_near = is_watched and abs(now.ball - now.robot) < _REACH
            is_over |= speed < _AT_REST or (is_near and speed > slowest + _PUSHED)
        is_over |= not now.is_in_play
        if not is_over:
            end, fastest = now.ball, max(fastest, speed)
        if is_watched and (fell or since >= scene.stand):
            is_watched = False
            dismiss()
        if is_over and not is_watched:
            break
    return end, fastest, float(fell)


def _sprint(scene: Scene, moments: Iterator[Moment]) -> Figures:
    first = next(moments)
    last = next(now for now in moments if now.time >= scene.seconds or now.is_fallen)
    way = complex(*scene.ball) - complex(*scene.robot[:2])
    distance, fell = ((last.robot - first.robot) * abs(way) / way).real, float(last.is_fallen)
    score = scene.credit(distance, fell)
    return {"score": score, "distance": distance, "speed": distance / scene.seconds, "falls": fell}


def _get_up(scene: Scene, moments: Iterator[Moment]) -> Figures:
    down = before = next(now for now in moments if now.is_fallen or now.time > scene.seconds)
    if not down.is_fallen:
        raise PitchfitError("the robot kept its feet when it was to be laid down")
    highest = 0.0
    for now in moments:
        if abs(now.robot - before.robot) > _CARRIED:
            break
        before, highest = now, max(highest, now.height)
        if not now.is_up:
            down = now
            if now.time > scene.seconds:
                break
        elif now.time - down.time > _UP_SECONDS:
            return {"score": down.time, "seconds": down.time, "stood": 1.0}
    # Among those that stay down, the search is led by how high they came.
    return {"score": scene.seconds * max(2 - highest, 1), "stood": 0.0}
