"""What the tuner minimises: falls, then the error of velocity, then the torso's wobble."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pitchfit.gait.config import WalkConfig
from pitchfit.gait.episodes import Episode, Trace
from pitchfit.platforms import PLATFORMS
from pitchfit.tuning.search import Score, Values
from pitchfit.tuning.walk.space import with_values
from pitchfit.tuning.walk.tasks import Task

ROLLOUTS = {name: platform.roll_out for name, platform in PLATFORMS.items()}
AXIS_WEIGHTS = np.array([1.0, 1.0, 0.3])
AVERAGING_SECONDS, HELD_SECONDS, PLUNGE_SECONDS = 0.4, 1.6, 0.7
FALL_COST, FALLEN_ERROR, WOBBLE_COST = 0.6, 1.0, 1.0
SHORTFALL_COST = 4.0
SETTING_OFF_SECONDS, SWAY_SECONDS = 1.2, 1.2


@dataclass(frozen=True)
class WalkObjective:
    config: WalkConfig
    tasks: Mapping[str, Task]

    def __call__(self, values: Values, seed: int) -> Score:
        config = with_values(self.config, values)
        score = {"cost": 0.0, "falls": 0.0}
        weights = sum(task.weight for task in self.tasks.values())
        for index, (name, task) in enumerate(self.tasks.items()):
            episode = task.episode(config.limits, seed + index)
            trace = ROLLOUTS[config.server](config, episode)
            if task.kind == "ramp":
                score[f"{name}_speed"] = best_held_speed(trace)
                score["cost"] -= task.weight / weights * score[f"{name}_speed"]
                continue
            score["cost"] += task.weight / weights * cost(episode, trace)
            score["falls"] += trace.fell / len(self.tasks)
            score[f"{name}_falls"] = float(trace.fell)
            end = episode.seconds - task.stop_seconds
            if task.kind == "sidestep":
                score[f"{name}_error"] = sidestep_error(episode, trace, end)
                score["cost"] += task.weight / weights * score[f"{name}_error"]
            if task.kind == "sprint" and trace.seconds >= end:
                speed = float(trace.mean_velocity(end - task.seconds / 3, end)[0])
                score[f"{name}_speed"] = speed
                if task.at_least:
                    shortfall = max(task.at_least - speed, 0)
                    score["cost"] += task.weight / weights * SHORTFALL_COST * shortfall
        return score


def best_held_speed(trace: Trace) -> float:
    """The best mean speed over `HELD_SECONDS`, not counting the plunge that ends in a fall."""
    window, plunge = round(HELD_SECONDS / trace.cycle), round(PLUNGE_SECONDS / trace.cycle)
    covered = np.cumsum(trace.velocities[: -plunge if trace.fell else None, 0])
    return float(np.max(covered[window:] - covered[:-window], initial=0.0)) / window


def sidestep_error(episode: Episode, trace: Trace, end: float) -> float:
    """The root mean square error until `end`, as a share of the command. A fall is all error."""
    if trace.fell:
        return 1.0
    began, (_, wanted, _) = episode.commands[0]
    first, last = round((began + SETTING_OFF_SECONDS) / trace.cycle), round(end / trace.cycle)
    # A tapered window takes out the sway of each step, and leaves slower weaving in.
    window = np.hanning(round(SWAY_SECONDS / trace.cycle))
    achieved = np.convolve(trace.velocities[first:last, 1], window / window.sum(), "valid")
    return min(float(np.sqrt(np.mean((achieved / wanted - 1) ** 2))), 1.0)


def cost(episode: Episode, trace: Trace) -> float:
    """The mean error of velocity in m/s, where time spent fallen counts as a large error."""
    cycles = round(episode.seconds / trace.cycle)
    wanted = np.zeros((cycles, 3))
    for time, velocity in episode.commands:
        wanted[round(time / trace.cycle) :] = velocity
    errors = FALLEN_ERROR + np.abs(wanted) @ AXIS_WEIGHTS
    window = round(AVERAGING_SECONDS / trace.cycle)
    wobble = 0.0
    if len(trace.poses) > 2 * window:
        sums = np.cumsum(trace.velocities, axis=0)
        achieved = (sums[window:] - sums[:-window]) / window
        upright = len(trace.poses) if trace.fell else cycles
        achieved = np.pad(
            achieved, ((window // 2, upright - len(achieved) - window // 2), (0, 0)), "edge"
        )
        errors[:upright] = np.minimum(
            np.abs(achieved - wanted[:upright]) @ AXIS_WEIGHTS, errors[:upright]
        )
        w, x, y, z = trace.poses[:, 3:7].T
        tilt = 2 * np.column_stack([w * x + y * z, w * y - z * x])
        wobble = float(np.abs(tilt[window // 2 :] - tilt[: -(window // 2)]).sum(axis=1).mean())
    return float(errors.mean()) + WOBBLE_COST * wobble + FALL_COST * trace.fell
