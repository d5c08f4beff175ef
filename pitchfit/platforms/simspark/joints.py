"""A joint's delay and speed limit, from what an agent told it and what it then did.

The model is (q[k+1] - q[k]) / h = clip(command[k - delay], -limit, limit).
"""

import math
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from pitchfit import files
from pitchfit.documents import Document, Estimate, Provenance
from pitchfit.errors import PitchfitError
from pitchfit.logs.sources.archives import printable, sources
from pitchfit.logs.sources.source import Source
from pitchfit.robot.description import Robot
from pitchfit.servers.simspark import protocol

LONGEST_DELAY = 10
FEWEST_MOVES, FEWEST_AT_LIMIT = 50, 8
AGREEMENT = 0.05
"""A speed this near the model's follows it (rad/s). Loads and end stops cause the other misses."""
ROUNDING = math.radians(0.01)


class JointFit(Document):
    kind: Literal["joints"] = "joints"
    cycle: float
    delay: int
    """The perceptions that still come, unchanged, after a joint has been told a speed."""
    agreement: tuple[float, ...]
    """The share of the moves that the model explains, for each delay from 0."""
    speed_limits: dict[str, Estimate]

    def applied_to(self, robot: Robot) -> Robot:
        """A joint that never met its limit is scaled as the others were."""
        if odd := sorted(self.speed_limits.keys() ^ set(robot.joint_names)):
            raise PitchfitError(
                f"the log is not of a {robot.name}: their joints differ in {', '.join(odd)}"
            )
        found = {name: each.value for name, each in self.speed_limits.items() if each.value}
        ratios = [
            found[j.name] / j.top_speed for j in robot.joints if j.name in found and j.top_speed
        ]
        scale = float(np.median(ratios)) if ratios else 1.0
        speeds = {
            j.name: round(j.top_speed * scale, 4) for j in robot.joints if j.top_speed
        } | found
        joints = tuple(j.model_copy(update={"top_speed": speeds.get(j.name)}) for j in robot.joints)
        return robot.model_copy(update={"joints": joints, "command_delay": self.delay})

    def fits(self, robot: Robot) -> bool:
        """Whether `robot` has this delay, and these limits to within a hundredth."""
        pairs = zip(self.applied_to(robot).joints, robot.joints, strict=True)
        return self.delay == robot.command_delay and all(
            math.isclose(new.top_speed or 0, old.top_speed or 0, rel_tol=0.01) for new, old in pairs
        )


@dataclass(frozen=True)
class Exchange:
    """A row a perception, and a column a joint."""

    names: list[str]
    times: np.ndarray
    angles: np.ndarray
    commands: np.ndarray
    """The speeds in force once the perception had been answered."""


def identify_joints(path: Path) -> JointFit:
    """From an agent's socket log: a message a line, after `> ` or `< `."""
    exchange = read_exchange(path)
    gaps = np.diff(exchange.times)
    cycle = round(float(np.median(gaps)), 2)
    if cycle <= 0:
        raise PitchfitError(f"{path}: the server's clock stands still in it")
    # The clock is rounded to a hundredth. Across a lost message nothing can be said.
    steady = (abs(gaps - cycle) < 0.75 * cycle)[:, None]
    speeds = np.where(steady, np.diff(exchange.angles, axis=0) / cycle, np.nan)
    told = [_delayed(exchange.commands[:-1], delay) for delay in range(LONGEST_DELAY + 1)]
    moves = abs(speeds) > 2 * AGREEMENT
    if moves.sum() < FEWEST_MOVES:
        raise PitchfitError(f"{path}: the joints hardly move in it; record the robot walking")
    agreement = [float(np.mean(abs(each - speeds)[moves] < AGREEMENT)) for each in told]
    delay = int(np.argmax(agreement))
    if agreement[delay] < max(0.1, 1.1 * sorted(agreement)[-2]):
        raise PitchfitError(
            f"{path}: no one delay explains how the joints follow their commands; record both "
            "directions of one agent's socket, in sync mode, while it walks"
        )
    limits = [_limit(told[delay][:, j], speeds[:, j], cycle) for j in range(speeds.shape[1])]
    tops = np.array([each.value or np.inf for each in limits])
    explained = [abs(np.clip(each, -tops, tops) - speeds)[moves] < AGREEMENT for each in told]
    return JointFit(
        cycle=cycle,
        delay=delay,
        agreement=tuple(round(float(each.mean()), 4) for each in explained),
        speed_limits=dict(sorted(zip(exchange.names, limits, strict=True))),
        provenance=Provenance(inputs={path.name: files.sha256(path)}),
    )


def _delayed(commands: np.ndarray, delay: int) -> np.ndarray:
    return np.pad(commands, ((delay, 0), (0, 0)))[: len(commands)]


def _limit(told: np.ndarray, speeds: np.ndarray, cycle: float) -> Estimate:
    """The level at which the speed stays while the command goes beyond it."""
    along = speeds * np.sign(told)
    short = np.sort(along[(along > 2 * AGREEMENT) & (abs(told) > along + 2 * AGREEMENT)])
    neighbours = np.searchsorted(short, short + AGREEMENT) - np.arange(len(short))
    if neighbours.max(initial=0) >= FEWEST_AT_LIMIT:
        first = int(np.argmax(neighbours))
        level = float(np.median(short[first : first + neighbours[first]]))
        plateau = short[abs(short - level) < 2 * ROUNDING / cycle]
        # A load can hold a joint back at any speed, but a limit is never obeyed beyond.
        obeyed = (abs(told - speeds) < AGREEMENT) & (along > level + 2 * AGREEMENT)
        if len(plateau) >= FEWEST_AT_LIMIT and obeyed.sum() <= len(plateau) / 20:
            mean = float(plateau.mean())
            # The rounding of a steady speed does not average out.
            half = 1.96 * plateau.std(ddof=1) / math.sqrt(len(plateau)) + ROUNDING / cycle
            return Estimate(
                value=round(mean, 4), low=round(mean - half, 4), high=round(mean + half, 4)
            )
    return Estimate(reason="it is seldom told to go faster than it can; record faster moves")


def read_exchange(path: Path) -> Exchange:
    exchanges: list[Exchange] = []
    with closing(sources(path, printable(path.name))) as found:
        for source in found:
            if exchanges:
                raise PitchfitError(f"{path}: it holds several files; give one of them")
            if isinstance(source, PitchfitError):
                raise source
            exchanges.append(_read(source))
    return exchanges[0]


def _read(source: Source) -> Exchange:
    names: list[str] = []
    times, angles, commands = [], [], []
    in_force: dict[str, float] = {}
    for number, line in source.lines():
        message = line.lstrip(b"<> \t")
        try:
            if line.startswith(b">") or b"(time" not in message:
                in_force |= protocol.parse_speeds(message)
                continue
            seen = protocol.parse_perception(message)
            names = names or protocol.effectors(message)
            if len(seen.angles) != len(names):
                raise ValueError("other joints")
        except ValueError as error:
            if source.ends_mid_line:
                break
            raise source.error("this is not a whole message of a SimSpark NAO", number) from error
        times.append(seen.time)
        angles.append(seen.angles)
        commands.append([in_force.get(name, 0.0) for name in names])
    if len(times) < 2:
        raise source.error("this is not the socket log of a SimSpark agent")
    if not in_force:
        raise source.error("it has none of the agent's commands; record those too, after `> `")
    answered = np.array([*commands[1:], commands[-1]])
    return Exchange(names, np.array(times), np.array(angles), answered)
