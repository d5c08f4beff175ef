"""Measuring on SimSpark what a tuned walk and a tuned kick really do."""

import cmath
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar

from pitchfit.agent.soccer.aiming import launched
from pitchfit.agent.soccer.world import flat
from pitchfit.ball.config import BallConfig
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.walk.calibration import Point, with_map
from pitchfit.gait.config import VelocityMap, WalkConfig
from pitchfit.gait.skills.config import Kick, Launch, Skills, Spread
from pitchfit.gait.skills.mover import Mover
from pitchfit.platforms.simspark.arena import EVERY_CYCLE, on_arena
from pitchfit.platforms.simspark.walking import measure
from pitchfit.tuning.simspark.kick import Outcome, kick
from pitchfit.tuning.walk.tasks import along, held_in_turn

HOLD_SECONDS, ROLL_SECONDS = 4.0, 6.0
KICKS = 16
ATTEMPTS = 3
FORWARD_SHARES, SHARES = (0.2, 0.45, 0.6, 0.8, 1.0), (0.4, 1.0)
"""Of each limit."""
LAUNCH_FRAMES = 3
"""The foot has left the ball this many cycles after it first moved it."""


def calibrated(walk: WalkConfig, skills: Skills, ball: BallConfig) -> tuple[WalkConfig, Skills]:
    """Measure whichever of the two lacks its calibration, as it does after tuning."""
    if walk.velocity_map == VelocityMap():
        walk = calibrate_walk(walk)
    if not all(each.launches for each in skills.kicks.values()):
        skills = calibrate_kicks(walk, skills, ball, KICKS)
    return walk, skills


def calibrate_walk(config: WalkConfig) -> WalkConfig:
    """`config`, with the map from commanded to achieved velocity."""
    config = config.model_copy(update={"velocity_map": VelocityMap()})
    limits, points = config.limits, []
    tops = [(0, -limits.backward)]
    tops += [
        (axis, s * top) for axis, top in ((1, limits.sideways), (2, limits.turn)) for s in (1, -1)
    ]
    # Each forward speed has its own run, so that one fall cannot hide the faster ones.
    runs = [(0, [share * limits.forward]) for share in FORWARD_SHARES]
    runs += [(axis, [share * top for share in SHARES]) for axis, top in tops]
    for axis, values in runs:
        velocities = [along(axis, round(value, 4)) for value in values]
        episode, stretches = held_in_turn(config, velocities, HOLD_SECONDS, settle_seconds=1.0)
        for _ in range(ATTEMPTS):
            if not (trace := measure(config, episode)).fell:
                break
        points += [
            Point(axis, x.velocity[axis], round(trace.mean_velocity(x.start, x.end)[axis], 3))
            for x in stretches
            if x.end < trace.seconds
        ]
    config = with_map(config, points)
    measured = config.velocity_map.model_copy(update={"lag": _lag(config)})
    return config.model_copy(update={"velocity_map": measured})


def _lag(config: WalkConfig) -> float:
    """From curves to both sides, forward and backward."""
    limits = config.limits
    speeds, turn = (limits.agile_speed, -limits.backward), 0.7 * limits.turn
    curves = [(speed, 0.0, side * turn) for speed in speeds for side in (1, -1)]
    episode, stretches = held_in_turn(config, curves, hold_seconds=1.0)
    trace = measure(config, episode)
    made = [trace.mean_velocity(x.start, x.end) for x in stretches if x.end < trace.seconds]
    return round(-float(np.mean([y / (x * z) for x, y, z in made])), 3) if made else 0.0


def calibrate_kicks(walk: WalkConfig, skills: Skills, ball: BallConfig, kicks: int) -> Skills:
    """`skills`, with each kick's launch and spread. Its seeds are too small for tuning to draw."""
    for name, tuned in skills.kicks.items():
        plain = skills.with_kick(name, tuned.model_copy(update={"launches": ()}))
        outcomes = [_kick_to_rest(walk, plain, name, seed) for seed in range(kicks)]
        launches, spread = fit_launch(outcomes, ball, walk.robot.standing_height)
        measured = tuned.model_copy(update={"launches": launches, "spread": spread})
        skills = skills.with_kick(name, measured)
    return skills


def _kick_to_rest(walk: WalkConfig, skills: Skills, name: str, seed: int) -> Outcome:
    return on_arena(
        walk.robot,
        lambda arena: kick(arena, Mover(walk, skills), name, seed, ROLL_SECONDS),
        EVERY_CYCLE,
    )


def fit_launch(
    outcomes: Sequence[Outcome], ball: BallConfig, shortest: float
) -> tuple[tuple[Launch], Spread]:
    """The median launch. Its spin is the one with which the ball's model goes as far as it did."""
    tracks = [x.track for x in outcomes if x.side and abs(flat(x.track[-1])) > shortest]
    if 2 * len(tracks) <= len(outcomes):
        raise PitchfitError(
            f"only {len(tracks)} of {len(outcomes)} kicks sent the ball anywhere; "
            "tune the kick for this walk with `pitchfit tune-skills`"
        )
    speed, rise, ahead, up = np.median([_launch(each, ball) for each in tracks], axis=0).round(4)
    rests = np.array([flat(each[-1]) for each in tracks])
    typical = cmath.rect(float(np.median(abs(rests))), float(np.median(np.angle(rests))))

    def launch(spin: float) -> tuple[Launch]:
        angle, carry = round(cmath.phase(typical), 4), (ahead, up)
        return (Launch(power=1, speed=speed, rise=rise, spin=spin, angle=angle, carry=carry),)

    def reach(spin: float) -> float:
        return float(launched(ball, Kick(launches=launch(spin)), 0j, 0.0, 1.0).rest()[0])

    spin = minimize_scalar(lambda spin: abs(reach(spin) - abs(typical)), bounds=(-2, 2)).x
    return launch(round(spin, 3)), Spread(
        kicks=len(outcomes),
        distance=round(float(np.mean([abs(flat(x.track[-1])) for x in outcomes])), 3),
        distance_sd=round(float(np.sqrt(np.mean((abs(rests) / reach(spin) - 1) ** 2))), 4),
        direction_sd=round(float(np.sqrt(np.mean(np.angle(rests / typical) ** 2))), 4),
        falls=float(np.mean([each.fell for each in outcomes])),
    )


def _launch(track: np.ndarray, ball: BallConfig) -> tuple[float, float, float, float]:
    """The speed and the rise, and how far ahead and up the ball is by then."""
    moves = np.diff(track, axis=0) / EVERY_CYCLE
    speeds = np.hypot(moves[:, 0], moves[:, 1])
    free = min(int(np.argmax(speeds > speeds.max() / 2)) + LAUNCH_FRAMES, len(moves) - 1)
    there = track[free + 1]
    return speeds[free], moves[free, 2], abs(flat(there)), max(there[2] - ball.rest_height, 0)
