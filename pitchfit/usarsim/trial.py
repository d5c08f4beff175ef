"""A calibration held against the stand-in's hidden settings, and tried on its exact state."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pitchfit.documents import Document, Provenance, Record
from pitchfit.gamebots import Vector
from pitchfit.recording.reposition import RepositionRule, RepositionTimers
from pitchfit.usarsim.calibration import Calibration
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.stand_in_ball import RADIUS, TICK, StandInBall, StandInSettings

_STOPPED = 1e-6
"""Metres a tick."""


class Verdict(Record):
    kicks: int
    taken_rolling: int
    """Balls repositioned with more than the rest distance still to go."""
    most_travel_left: float
    mean_wait: float
    """Seconds from coming within the rest distance to being repositioned."""


class RemoteKickTrial(Document):
    kind: Literal["usarsim-trial"] = "usarsim-trial"
    truth: StandInSettings
    drag_error: float
    """As a share of the truth, like the next."""
    kick_speed_error: float | None
    """The worst of the three; None if one was not measured."""
    before: Verdict
    calibrated: Verdict


def try_calibration(
    calibration: Calibration, truth: StandInSettings, kicks: int, seed: int
) -> RemoteKickTrial:
    rolls = fresh_rolls(truth, kicks, seed)
    before, calibrated = (
        judge(section.rule(truth.units_per_metre), rolls, calibration.rest_distance)
        for section in (calibration.before, calibration.section)
    )
    speeds = [calibration.kick_speeds[setting].value for setting in "123"]
    errors = [abs(v / true - 1) for v, true in zip(speeds, truth.kick_speeds, strict=True) if v]
    return RemoteKickTrial(
        provenance=Provenance(
            inputs=calibration.provenance.inputs, parameters={"kicks": kicks, "seed": seed}
        ),
        truth=truth,
        drag_error=abs((calibration.drag.value or 0) / truth.drag - 1),
        kick_speed_error=max(errors) if len(errors) == 3 else None,
        before=before,
        calibrated=calibrated,
    )


@dataclass(frozen=True)
class Roll:
    """The ball at each tick from a kick until it has stopped."""

    positions: list[Vector]

    def travel_left(self, tick: int) -> float:
        return math.dist(self.at(tick), self.positions[-1])

    def at(self, tick: int) -> Vector:
        return self.positions[min(tick, len(self.positions) - 1)]

    def reposition_tick(self, rule: RepositionRule) -> int:
        """On a field without edges, so that only the stillness timer counts."""
        endless = replace(rule, enabled=True, frontier_x=math.inf, frontier_y=math.inf)
        timers, tick = RepositionTimers(endless), 0
        while not timers.update(tick * TICK, self.at(tick)):
            tick += 1
        return tick


def fresh_rolls(settings: StandInSettings, count: int, seed: int) -> list[Roll]:
    """Kicks at any Speed from 1 to 3, not only the three whole ones that are recorded."""
    random = np.random.default_rng(seed)
    ball = StandInBall(settings, BallSection(enableReposition=False), (0, 0, RADIUS))
    rolls = []
    for _ in range(count):
        ball.place((0, random.uniform(-1, 1), RADIUS))
        positions = [ball.position]
        ball.kick("Y", random.uniform(1, 3))
        while len(positions) < 2 or math.dist(*positions[-2:]) > _STOPPED:
            ball.tick()
            positions.append(ball.position)
        rolls.append(Roll(positions))
    return rolls


def judge(rule: RepositionRule, rolls: list[Roll], rest_distance: float) -> Verdict:
    left, waits = [], []
    for roll in rolls:
        tick = roll.reposition_tick(rule)
        rests = next(t for t in range(len(roll.positions)) if roll.travel_left(t) <= rest_distance)
        left.append(roll.travel_left(tick))
        waits.append(max(tick - rests, 0) * TICK)
    return Verdict(
        kicks=len(rolls),
        taken_rolling=sum(distance > rest_distance for distance in left),
        most_travel_left=max(left),
        mean_wait=float(np.mean(waits)),
    )
