"""The map from a kick's power to the ball's launch, and the kick's spread about it."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pitchfit.agent.soccer.aiming import launched
from pitchfit.agent.soccer.world import flat
from pitchfit.ball.config import BallConfig
from pitchfit.gait.skills.config import Kick, Launch, Spread

KNOTS = 9


@dataclass(frozen=True)
class Flight:
    """What a kick did, as if made with the left foot."""

    launch: Launch
    direction: float
    """Of the aim, on the field."""
    distance: float
    """By the ball's model, had it left along the x axis, where it goes the least far."""
    fell: bool
    unrest: float
    """The torso's greatest tilt and swerve afterwards."""
    fouled: bool
    """Something other than the kicking foot touched the ball."""
    seconds: float


def fit_launches(launches: Sequence[Launch]) -> tuple[Launch, ...]:
    """A cubic in the power for each part of the launch, with mis-kicks left out.

    Powers at which the speed has stopped rising are dropped, so that the map can be inverted.
    """
    powers = np.array([each.power for each in launches])
    rows = np.array([(x.speed, x.rise, x.spin, x.angle, *x.carry) for x in launches])
    knots = np.linspace(powers.min(), powers.max(), KNOTS) if np.ptp(powers) else powers[:1]
    terms = min(4, len(set(powers.tolist())))
    design, kept = np.vander(powers, terms), np.ones(len(rows), bool)
    for _ in range(3):
        weights = np.linalg.lstsq(design[kept], rows[kept], rcond=None)[0]
        errors = np.abs(rows - design @ weights)[:, [0, 3]]
        kept = (errors <= 5 * np.median(errors, axis=0) + 1e-9).all(axis=1)
    fitted: list[Launch] = []
    for power, row in zip(knots, (np.vander(knots, terms) @ weights).round(5), strict=True):
        if row[0] > (fitted[-1].speed if fitted else 0.0):
            parts: dict[str, Any] = dict(zip(("speed", "rise", "spin", "angle"), row, strict=False))
            fitted.append(Launch(power=power, carry=(row[4], row[5]), **parts))
    return tuple(fitted)


def spread_of(ball: BallConfig, kick: Kick, flights: Sequence[Flight]) -> Spread:
    """Each launch as it was, against the map's, both rolled to rest by the ball's model."""

    def rest(each: Kick, flight: Flight) -> complex:
        power = flight.launch.power
        angle = np.interp(power, *np.transpose([(x.power, x.angle) for x in each.launches]))
        return flat(launched(ball, each, 0j, flight.direction + angle, power).rest())

    made = np.array([rest(Kick(launches=(flight.launch,)), flight) for flight in flights])
    ratios = made / [rest(kick, flight) or cmath.rect(1e-9, 0) for flight in flights]
    return Spread(
        kicks=len(flights),
        distance=round(float(np.abs(made).mean()), 3),
        distance_sd=round(float(np.sqrt(np.mean((np.abs(ratios) - 1) ** 2))), 4),
        direction_sd=round(float(np.sqrt(np.mean(np.angle(ratios) ** 2))), 4),
        falls=float(np.mean([flight.fell for flight in flights])),
    )
