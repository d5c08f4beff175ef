"""What a player believes, from its own perceptions and its teammates' calls."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from pitchfit.agent.soccer.config import Tactics
from pitchfit.agent.soccer.percept import Mode, Percept, Pitch
from pitchfit.agent.soccer.radio import Call, decode_report
from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.tracker import BallTracker
from pitchfit.gait.skills.steering import Course

Fact = TypeVar("Fact")
STILL_SIGHTINGS, AVERAGED_SIGHTINGS = 8, 15
HEARSAY_ERROR = 3.0
"""In ball radii: a call is a few cycles old."""
PACE_SECONDS = 0.35
"""A robot's velocity is taken over two steps or so, which leaves out its sway."""
IN_VIEW_SECONDS = 0.07
BEAMED = 5.0
"""A robot that seems faster than this has been put there (m/s)."""


def flat(point: np.ndarray) -> complex:
    return complex(point[0], point[1])


class Memory(Generic[Fact]):
    """The latest of each shirt number, for a while."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._facts: dict[int, tuple[float, Fact]] = {}

    def note(self, time: float, unum: int, fact: Fact) -> None:
        self._facts[unum] = time, fact

    def at(self, time: float) -> dict[int, Fact]:
        return {n: fact for n, (t, fact) in self._facts.items() if 0 <= time - t <= self._seconds}


@dataclass(frozen=True)
class Mobile:
    """Another robot."""

    place: complex
    velocity: complex = 0j


class Squad(Memory[complex]):
    """Where a team's robots were, and how they moved."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self._marks: dict[int, tuple[float, Mobile]] = {}

    def note(self, time: float, unum: int, fact: complex) -> None:
        super().note(time, unum, fact)
        then, mark = self._marks.get(unum, (-math.inf, Mobile(fact)))
        if not 0 <= (age := time - then) < PACE_SECONDS:
            velocity = (fact - mark.place) / age if 0 < age < 4 * PACE_SECONDS else 0j
            self._marks[unum] = time, Mobile(fact, velocity if abs(velocity) < BEAMED else 0j)

    def moving(self, time: float) -> list[Mobile]:
        found = []
        for unum, place in self.at(time).items():
            velocity = self._marks[unum][1].velocity
            found.append(Mobile(place + velocity * (time - self._facts[unum][0]), velocity))
        return found


@dataclass(frozen=True)
class World:
    """One moment, as the tactics see it."""

    time: float
    mode: Mode
    pitch: Pitch
    place: complex
    heading: float
    ball: Ball | None
    """None when it is lost."""
    teammates: dict[int, complex]
    opponents: dict[int, complex]
    others: tuple[Mobile, ...] = ()
    """Both teams, moved on to this moment: first the `teammates`, and then the `opponents`."""
    velocity: complex = 0j
    is_opposed: bool = False
    """Whether it has ever seen an opponent."""

    @property
    def course(self) -> Course:
        return Course(self.place, self.heading, self.velocity)

    @property
    def mates(self) -> tuple[Mobile, ...]:
        return self.others[: len(self.teammates)]

    @property
    def rivals(self) -> tuple[Mobile, ...]:
        return self.others[len(self.teammates) :]


class WorldModel:
    def __init__(self, ball: BallConfig, tactics: Tactics, unum: int) -> None:
        self._ball, self._tactics, self._unum = ball, tactics, unum
        self.tracker = BallTracker(ball, tactics.ball_jitter)
        self.calls = Memory[Call](tactics.forget_after)
        self._teammates = Squad(tactics.forget_after)
        self._opponents = Squad(tactics.forget_after)
        self._in_view = Memory[complex](IN_VIEW_SECONDS)
        self.known_shirts: set[int] = set()
        """Of every teammate that it has seen or heard."""
        self.seen_at = self.news_at = -math.inf
        """When it last saw the ball, and when it last saw or heard of it."""
        self.sighting = np.zeros(3)
        """The last, or the mean of the last few that agree."""
        self._agreeing, self._is_opposed = 0, False
        self._skipped: tuple[float, np.ndarray, float] | None = None

    def update(self, percept: Percept) -> None:
        time = percept.time
        for unum, place in percept.opponents.items():
            self._opponents.note(time, unum, place)
            self._in_view.note(time, unum, place)
        self.known_shirts.update(percept.teammates)
        for unum, place in percept.teammates.items():
            self._teammates.note(time, unum, place)
        if percept.ball is not None:
            self.seen_at = time
            self._sight(time, percept.ball, percept.ball_error)
        for message in percept.heard:
            for unum, place in (
                decode_report(message, percept.pitch).items() if percept.pitch else ()
            ):
                if unum not in self._in_view.at(time):
                    self._opponents.note(time, unum, place)
            call = percept.pitch and Call.decode(message, percept.pitch)
            if not call or call.unum == self._unum:
                continue
            self.known_shirts.add(call.unum)
            self.calls.note(time, call.unum, call)
            self._teammates.note(time, call.unum, call.place)
            if call.ball is not None and time - self.seen_at > self._tactics.search_after / 2:
                heard = (call.ball.real, call.ball.imag, self._ball.floor + self._ball.rest_height)
                self._sight(time, np.array(heard), HEARSAY_ERROR * self._ball.radius)

    def _sight(self, time: float, position: np.ndarray, error: float) -> None:
        self.news_at = time
        moved = math.dist(position, self.sighting) > 3 * error
        self._agreeing = 1 if moved or self._is_rolling() else self._agreeing + 1
        # The tracker is a player's greatest cost, and a ball that lies still tells it little.
        if moved and self._skipped:
            self.tracker.update(*self._skipped)
        self._skipped = time, position, error**2
        if self._agreeing < 2 * AVERAGED_SIGHTINGS or self._agreeing % STILL_SIGHTINGS == 0:
            self.tracker.update(*self._skipped)
            self._skipped = None
        weight = 1 / min(self._agreeing, AVERAGED_SIGHTINGS)
        self.sighting = self.sighting + weight * (position - self.sighting)

    def _is_rolling(self) -> bool:
        """A mean lags behind a ball that creeps, so only what may be noise is taken for rest."""
        noise, ball = min(3 * self._tactics.ball_jitter, 2 * self._ball.radius), self.tracker.ball
        return ball is not None and math.hypot(*ball.velocity) > noise

    def opponents_in_view(self, time: float) -> dict[int, complex]:
        return self._in_view.at(time)

    def ball_at(self, time: float) -> Ball | None:
        tracked, age = self.tracker.ball, time - self.news_at
        if tracked is None or not 0 <= age <= self._tactics.lost_after:
            return None
        if self._agreeing >= STILL_SIGHTINGS and self.seen_at == self.news_at:
            # A kick needs millimetres, and a mean gives them whatever the ball's model.
            lying = (*self.sighting[:2], self._ball.floor + self._ball.rest_height)
            return Ball.moving(self._ball, lying, (0, 0, 0))
        return tracked.after(age)

    def now(self, percept: Percept, pitch: Pitch, heading: float, velocity: complex = 0j) -> World:
        time = percept.time
        teams = self._teammates, self._opponents
        mates, opponents = (team.at(time) for team in teams)
        others = tuple(each for team in teams for each in team.moving(time))
        place, ball = flat(percept.senses), self.ball_at(time)
        self._is_opposed |= bool(opponents)
        known = (ball, mates, opponents, others, velocity, self._is_opposed)
        return World(time, percept.mode, pitch, place, heading, *known)
