"""The objective of a kick: a real approach, the kick, and walking on.

The approach is the same for every candidate, so each seed's is walked once and kept. A candidate
that wants the ball elsewhere has it moved by the difference.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pitchfit.agent.soccer.aiming import launched
from pitchfit.ball.config import BallConfig
from pitchfit.gait.config import Velocity, WalkConfig
from pitchfit.gait.skills.config import Kick, Launch, Skills, Spread, StandingKick, WalkKick
from pitchfit.gait.skills.kick_parameters import KICK_PARAMETERS
from pitchfit.gait.skills.kicking import Shot, kicker_for
from pitchfit.gait.skills.mover import Mover
from pitchfit.gait.skills.recovery import up_in_torso
from pitchfit.gait.skills.steering import wrapped
from pitchfit.platforms.rcsssmj.physics import Physics, Snapshot, physics
from pitchfit.tuning.play import frames
from pitchfit.tuning.play.launches import Flight, fit_launches, spread_of
from pitchfit.tuning.play.objective import SkillObjective, Unreachable, as_in_a_match
from pitchfit.tuning.search import Problem, Score, Values

APPROACHES = 600
"""Seeds share this many."""
ATTEMPTS = 60
"""At an approach. Most of those to a ball close beside the foot touch it."""
APPROACH_SECONDS, WALK_ON_SECONDS = 14.0, 1.2
SIGHT_ERROR = 0.003
FAR_ENOUGH = 33.0
"""Distance beyond this is worth less than aim and balance (m)."""


@dataclass(frozen=True)
class Approach:
    """The moment at which the robot committed itself. The ball is at the origin."""

    snapshot: Snapshot
    walker: tuple[np.ndarray, ...]
    senses: np.ndarray
    direction: float
    foot: int
    afterwards: Velocity


@dataclass(frozen=True, eq=False)
class KickObjective(SkillObjective):
    walk: WalkConfig
    skills: Skills
    ball: BallConfig
    name: str

    def problem(self) -> Problem:
        kick = self.skills.all_kicks[self.name]
        if isinstance(kick, WalkKick):
            start = kick.at(1.0) | {f"gentle:{name}": value for name, value in kick.gentle.items()}
            bounds = {name: KICK_PARAMETERS[name.rpartition(":")[2]][1:3] for name in start}
        else:
            start = frames.values_of(kick.motion) | {"x": kick.ball[0], "y": kick.ball[1]}
            bounds = frames.bounds_of(kick.motion, self.walk.robot)
            bounds |= {"x": (-0.1, 0.5), "y": (0.0, 0.5)}
        identity = "".join(each.model_dump_json() for each in (self.walk, self.skills, self.ball))
        return Problem(self, start, bounds, identity)

    def kick(self, values: Values) -> WalkKick | StandingKick:
        """Its launches are those of other values, so they are dropped."""
        kick = self.skills.all_kicks[self.name]
        values = {name: round(value, 5) for name, value in values.items()}
        if isinstance(kick, StandingKick):
            motion, ball = frames.with_values(kick.motion, values), (values["x"], values["y"])
            return StandingKick(motion=motion, ball=ball, direction=kick.direction)
        return WalkKick(
            speed=kick.speed,
            reach=kick.reach,
            values={name: values[name] for name in KICK_PARAMETERS},
            gentle={name: values[f"gentle:{name}"] for name in kick.gentle},
        )

    def apply(self, values: Values) -> Skills:
        return self.skills.with_kick(self.name, self.kick(values))

    def __call__(self, values: Values, seed: int) -> Score:
        kick, power = self.kick(values), 1.0
        reach = kick.reach if isinstance(kick, WalkKick) else None
        if reach:
            power = np.random.default_rng(seed).uniform()
        flight = self.fly(kick, seed % APPROACHES, power, misses=seed)
        # The ball bends away from the field's axes, which widens an error of direction.
        wide = 1.3 * flight.distance * min(abs(flight.launch.angle), 1.0)
        if reach:
            wanted = reach[0] + power * (reach[1] - reach[0])
            miss = math.hypot(flight.distance - wanted, wide)
            cost = 3 * miss / (wanted + 4)
        elif isinstance(kick, WalkKick):
            beyond = max(flight.distance - FAR_ENOUGH, 0)
            cost = (FAR_ENOUGH - flight.distance + 0.7 * beyond + 0.8 * wide) / 10
        else:
            # The first metres count most, or the search learns to stand still and never fall.
            ahead = flight.distance * max(math.cos(flight.launch.angle), 0)
            cost = 4 * math.exp(-ahead / 1.5) + (2 * wide - ahead) / 8 + flight.seconds
        cost += 3.5 * flight.fell + flight.unrest + 0.3 * flight.fouled
        figures = {
            "falls": flight.fell,
            "distance": flight.distance,
            "angle": abs(flight.launch.angle),
        }
        figures |= {"fouls": flight.fouled, "unrest": flight.unrest} | (
            {"miss": miss} if reach else {}
        )
        return {"cost": cost} | {name: float(value) for name, value in figures.items()}

    def measure(self, approaches: int, powers: int) -> tuple[tuple[Launch, ...], Spread]:
        """From approaches that tuning never sees, each at so many powers if it has a range."""
        kick, tried = self.skills.all_kicks[self.name], np.ones((1, approaches))
        if isinstance(kick, WalkKick) and kick.reach:
            tried = np.linspace(0, 1, approaches * powers).reshape(-1, approaches)
        flights = [
            self.fly(kick, APPROACHES + number, float(power))
            for (_, number), power in np.ndenumerate(tried)
        ]
        launches = fit_launches([flight.launch for flight in flights])
        return launches, spread_of(self.ball, Kick(launches=launches), flights)

    def fly(
        self, kick: WalkKick | StandingKick, number: int, power: float, misses: int | None = None
    ) -> Flight:
        """`misses` seeds the actions that miss their cycle. Without it none does."""
        world, start = physics(self.walk, ball=True, seed=number), _approach(self, number)
        act = world.act if misses is None else as_in_a_match(world, misses)
        mover, side = Mover(self.walk, self.skills.with_kick(self.name, kick)), 1 - 2 * start.foot
        walker = mover.walker
        for own, kept in zip(walker.arrays, start.walker, strict=True):
            own[:] = kept
        world.restore(start.snapshot)
        shift = self._ball_offset(kick) - self._ball_offset(self.skills.all_kicks[self.name])
        turned = side * kick.direction if isinstance(kick, StandingKick) else 0.0
        place = complex(shift.real, side * shift.imag) * cmath.rect(1, start.direction - turned)
        world.put_ball((place.real, place.imag))
        seen = world.ball_state()[0] + np.random.default_rng(number).normal(0, SIGHT_ERROR, 3)
        seen[2] = self.ball.rest_height
        kicker = mover.kicker = kicker_for(walker, mover.skills, self.name)
        kicker.commit(start.senses, Shot(self.name, seen, start.direction, power), start.foot)
        began, fouled, unrest, states = world.data.time, False, 0.0, []
        while mover.is_kicking:
            act(mover.step(senses := world.sense(), start.afterwards))
            states.append(world.ball_state())
            fouled = fouled or self._is_fouled(world, start.foot)
            unrest = max(unrest, _unrest(senses))
        seconds = world.data.time - began
        for _ in range(round(WALK_ON_SECONDS / self.walk.cycle)):
            if mover.falls:
                break
            act(mover.step(senses := world.sense(), start.afterwards))
            unrest = max(unrest, _unrest(senses))
        unrest += 0.1 * abs(walker.state["mean_velocity"][0] - walker.state["command"][0, :2]).sum()
        fell = bool(mover.falls) or _unrest(senses) > 0.3
        launch = self._launch(states, place, start, power)
        distance = float(launched(self.ball, Kick(launches=(launch,)), 0j, 0.0, power).rest()[0])
        return Flight(launch, start.direction, distance, fell, min(unrest, 0.6), fouled, seconds)

    def _launch(
        self,
        states: Sequence[tuple[np.ndarray, ...]],
        origin: complex,
        start: Approach,
        power: float,
    ) -> Launch:
        """The ball's state a cycle after it last gained speed."""
        speeds = [0.0, *(math.hypot(*velocity[:2]) for _, velocity, _ in states)]
        pushed = np.flatnonzero(np.diff(speeds) > 0.03 * max(speeds))
        position, velocity, spin = states[min(pushed.max(initial=0) + 1, len(states) - 1)]
        speed, bearing = cmath.polar(complex(*velocity[:2]))
        forward_spin = (complex(*spin[:2]) * cmath.rect(1, -bearing)).imag
        return Launch(
            power=power,
            speed=max(speed, 1e-3),
            rise=velocity[2],
            spin=forward_spin * self.ball.radius / max(speed, 0.1),
            angle=(1 - 2 * start.foot) * wrapped(bearing - start.direction),
            carry=(abs(complex(*position[:2]) - origin), position[2] - self.ball.rest_height),
        )

    def _ball_offset(self, kick: WalkKick | StandingKick) -> complex:
        if isinstance(kick, StandingKick):
            return complex(*kick.ball)
        values = kick.at(1.0)
        return complex(values["lead"], values["beside"]) * self.walk.robot.standing_height

    def _is_fouled(self, world: Physics, foot: int) -> bool:
        pairs = world.data.contact.geom
        touching = pairs[(pairs == world.ball_geom).any(axis=1)].ravel()
        bodies = set(world.model.geom_bodyid[touching].tolist())
        return bool(bodies - {0, world.model.geom_bodyid[world.ball_geom], world.feet[foot]})


def _unrest(senses: np.ndarray) -> float:
    return 1 - up_in_torso(senses)[2]


@lru_cache(maxsize=APPROACHES)
def _approach(objective: KickObjective, number: int) -> Approach:
    walk, world = objective.walk, physics(objective.walk, ball=True, seed=number)
    plain = objective.skills.all_kicks[objective.name].model_copy(update={"launches": ()})
    skills = objective.skills.with_kick(objective.name, plain)
    for attempt in range(ATTEMPTS):
        random, mover = np.random.default_rng([2, number, attempt]), Mover(walk, skills)
        direction, around = random.uniform(-math.pi, math.pi), random.normal(0, 0.8)
        if isinstance(plain, StandingKick) and plain.direction:
            around += random.choice((-1, 1)) * plain.direction
        place = -cmath.rect(random.uniform(1.3, 3.5), direction + around)
        world.reset((place.real, place.imag, direction + around + random.normal(0, 0.4)))
        world.put_ball((0.0, 0.0))
        shot = Shot(objective.name, world.ball_state()[0], direction)
        while not (mover.is_kicking or mover.falls) and world.data.time < APPROACH_SECONDS:
            world.act(mover.step(senses := world.sense(), shot))
            if touched := math.hypot(*world.ball_state()[0][:2]) >= 0.01:
                break
        if mover.kicker and mover.is_kicking and not touched:
            kept, limits = tuple(each.copy() for each in mover.walker.arrays), walk.limits
            afterwards = (random.uniform(0, 1.5 * limits.agile_speed), 0.0, random.uniform(-1, 1))
            return Approach(world.save(), kept, senses, direction, mover.kicker.foot, afterwards)
    raise Unreachable(
        f"the robot never gets into place for the kick {objective.name}; "
        "its walk must be able to turn, side-step and stop"
    )
