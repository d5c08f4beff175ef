"""Kicking on the real SimSpark, by the robot's own vision: a run-up, the kick, and walking on."""

import cmath
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from pitchfit.agent.soccer.aiming import launched
from pitchfit.agent.soccer.world import AVERAGED_SIGHTINGS, flat
from pitchfit.ball.config import BallConfig
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig
from pitchfit.gait.episodes import STAND
from pitchfit.gait.skills.config import Kick, Launch, Skills, Spread, Thrust, WalkKick
from pitchfit.gait.skills.kick_parameters import KICK_PARAMETERS
from pitchfit.gait.skills.kicking import Shot, launch_angle
from pitchfit.gait.skills.mover import Mover
from pitchfit.platforms.simspark.arena import BALL_HEIGHT, COARSE, EVERY_CYCLE, Arena, on_arena
from pitchfit.servers.simspark import protocol
from pitchfit.tuning.search import Problem, Score, Values

WALK_ON = (0.3, 0.0, 0.0)
APPROACH_SECONDS, WATCHED_SECONDS, ROLL_SECONDS = 14.0, 0.9, 6.0
LAUNCH_FRAMES = 3
"""The foot has left the ball this many cycles after it first moved it."""
GLIDE_SECONDS = 0.85
"""To save time, tuning takes it that the ball then has this many seconds' travel left in it."""
FAR_ENOUGH, MISHIT, FALL_COST = 8.5, 4.0, 3.0
"""In metres."""
UNUSED_BY_A_WHIP = (
    *("wind_back", "wind_up", "wind_pitch", "wind_speed", "toe_speed", "toe_rise"),
    *("follow_ahead", "follow_up", "foot_slant", "stiffness", "damping", "power_curve"),
)
"""These do nothing to it, or nothing that another parameter does not."""
WHIP = {f"whip.{joint}": (-9.0, 9.0) for joint in range(1, 7)}
"""Wider than any joint's limit, so that the search can settle on full speed."""
WOUND = {f"thrust.wind_up.{joint}": (-0.6, 0.6) for joint in range(1, 7)}
THRUST = {f"thrust.speeds.{joint}": (-9.0, 9.0) for joint in range(1, 7)}


@dataclass(frozen=True)
class Outcome:
    side: int
    """1 for the left foot, -1 for the right, and 0 if it never reached the last stride."""
    fell: bool
    track: np.ndarray
    """The ball at each frame: along the aim, to the side of the kicking foot, and up."""


@dataclass(frozen=True, eq=False)
class NaoKickObjective:
    walk: WalkConfig
    skills: Skills
    name: str
    ball: BallConfig | None = None
    """Only `measure` needs it."""

    def problem(self) -> Problem:
        tuned = self.skills.kicks[self.name]
        start = tuned.at(1.0)
        fixed = UNUSED_BY_A_WHIP if tuned.whip else ()
        bounds = {name: (x.low, x.high) for name, x in KICK_PARAMETERS.items() if name not in fixed}
        if tuned.whip:
            thrust, joints = tuned.thrust or Thrust(), WHIP | WOUND | THRUST
            start |= zip(joints, tuned.whip + thrust.wind_up + thrust.speeds, strict=True)
            bounds |= joints
        # Calibration aims off for a steady error of direction, so only the scatter about it counts.
        start["bearing"], bounds["bearing"] = launch_angle(tuned, 1.0), (-0.7, 0.7)
        identity = self.walk.model_dump_json() + self.skills.model_dump_json()
        return Problem(self, start, bounds, identity)

    def apply(self, values: Values) -> Skills:
        """The kick's launches are those of other values, so they are dropped."""
        rounded = {name: round(values[name], 5) for name in KICK_PARAMETERS}
        old = self.skills.kicks[self.name]
        whip, wound, speeds = (
            tuple(round(values[name], 3) for name in names if name in values)
            for names in (WHIP, WOUND, THRUST)
        )
        thrust = Thrust(wind_up=wound, speeds=speeds) if whip else None
        tuned = WalkKick(
            speed=old.speed, values=rounded, whip=whip or None, thrust=thrust, on_cycle=old.on_cycle
        )
        return self.skills.with_kick(self.name, tuned)

    def __call__(self, values: Values, seed: int) -> Score:
        skills = self.apply(values)
        outcome = on_arena(
            self.walk.robot,
            lambda arena: kick(arena, Mover(self.walk, skills), self.name, seed, WATCHED_SECONDS),
        )
        earlier, last = map(flat, outcome.track[-2:])
        rest = (last + (last - earlier) * GLIDE_SECONDS / COARSE) * abs(outcome.side)
        rest *= cmath.rect(1, -values["bearing"])
        ahead, wide = rest.real, abs(rest.imag)
        worth = min(ahead, FAR_ENOUGH) + 0.2 * max(ahead - FAR_ENOUGH, 0) - 0.5 * wide
        worth -= 0.5 * max(MISHIT - ahead, 0)
        return {
            "cost": -worth + FALL_COST * outcome.fell + (not outcome.side),
            "distance": abs(rest),
            "wide": wide,
            "falls": float(outcome.fell),
            "kicked": float(abs(outcome.side)),
        }

    def measure(self, approaches: int, powers: int) -> tuple[tuple[Launch, ...], Spread]:
        """Its one power, from seeds that are too small for tuning to draw."""
        assert self.ball
        plain = self.skills.kicks[self.name].model_copy(update={"launches": ()})
        skills = self.skills.with_kick(self.name, plain)

        def to_rest(seed: int) -> Outcome:
            return on_arena(
                self.walk.robot,
                lambda arena: kick(arena, Mover(self.walk, skills), self.name, seed, ROLL_SECONDS),
                EVERY_CYCLE,
            )

        outcomes = [to_rest(seed) for seed in range(approaches)]
        return fit_launch(outcomes, self.ball, self.walk.robot.standing_height)


def kick(arena: Arena, mover: Mover, name: str, seed: int, watched: float) -> Outcome:
    """From a stand, across the middle of the field: behind the run-up, or close as in open play."""
    random, cycle = np.random.default_rng(seed), mover.walker.config.cycle
    direction = random.uniform(-0.6, 0.6)
    ball = complex(random.uniform(-6, 2), random.uniform(-2, 2))
    away = complex(random.uniform(1.0, 1.6), random.normal(0, 0.3))
    heading = direction + random.normal(0, 0.12)
    if is_close := bool(seed % 2):
        away = cmath.rect(random.uniform(0.45, 0.8), random.uniform(-1, 1))
        heading += cmath.phase(away)
    place = ball - away * cmath.rect(1, direction)
    start = (place.real, place.imag, heading)
    arena.put(start, (ball.real, ball.imag, BALL_HEIGHT))
    sightings, side, cycles = deque([ball], AVERAGED_SIGHTINGS), 0, 0
    while not (mover.kicks or mover.falls) and (side or cycles * cycle < APPROACH_SECONDS):
        senses = arena.sense()
        if (polar := protocol.seen_ball(arena.message)) is not None:
            sightings.append(flat(arena.odometry.sighted(polar)))
        seen = sum(sightings) / len(sightings)
        shot = Shot(name, np.array([seen.real, seen.imag, BALL_HEIGHT]), direction, quick=is_close)
        arena.act(mover.step(senses, shot))
        side = 1 - 2 * mover.kicker.foot if mover.kicker and mover.is_kicking else side
        cycles += 1
    for index in range(round(watched / cycle) * abs(side)):
        # It then stops, so as not to run into a ball that it has hardly moved.
        arena.act(mover.step(arena.sense(), WALK_ON if index * cycle < WATCHED_SECONDS else STAND))
    places = np.array([frame.ball for frame in arena.frames()])
    level = (places[:, 0] + 1j * places[:, 1] - ball) * cmath.rect(1, -direction)
    track = np.column_stack([level.real, side * level.imag, places[:, 2]])
    return Outcome(side, bool(mover.falls), track)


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

    # A mishit can dribble off in any direction, and counts in the distance's spread.
    struck = rests[abs(rests) > abs(typical) / 2]
    spin = minimize_scalar(lambda spin: abs(reach(spin) - abs(typical)), bounds=(-2, 2)).x
    return launch(round(spin, 3)), Spread(
        kicks=len(outcomes),
        distance=round(float(np.mean([abs(flat(x.track[-1])) for x in outcomes])), 3),
        distance_sd=round(float(np.sqrt(np.mean((abs(rests) / reach(spin) - 1) ** 2))), 4),
        direction_sd=round(float(np.sqrt(np.mean(np.angle(struck / typical) ** 2))), 4),
        falls=float(np.mean([each.fell for each in outcomes])),
    )


def _launch(track: np.ndarray, ball: BallConfig) -> tuple[float, float, float, float]:
    """The speed and the rise, and how far ahead and up the ball is by then."""
    moves = np.diff(track, axis=0) / EVERY_CYCLE
    speeds = np.hypot(moves[:, 0], moves[:, 1])
    free = min(int(np.argmax(speeds > speeds.max() / 2)) + LAUNCH_FRAMES, len(moves) - 1)
    there = track[free + 1]
    return speeds[free], moves[free, 2], abs(flat(there)), max(there[2] - ball.rest_height, 0)
