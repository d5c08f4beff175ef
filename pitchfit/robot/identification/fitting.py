"""Fitting all of a model's values, and then keeping only the changes that the ladder needs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pitchfit.robot.identification import ladder
from pitchfit.robot.identification.ladder import SIGNIFICANT, Quadratic
from pitchfit.robot.identification.shooting import Shooting
from pitchfit.robot.identification.windows import Timeline
from pitchfit.robot.twin import tolerance

WINDOWS, SCOUTING_WINDOWS = 128, 60
_COARSE_ROUNDS, _SCOUTING_ROUNDS, _FINE_ROUNDS = 14, 6, 3


@dataclass(frozen=True)
class Fit:
    shooting: Shooting
    """At the selected values."""
    changed: np.ndarray
    """A row for each set of values that changed as one."""
    quadratic: Quadratic
    """About the selected values, along each one."""
    rungs: list[tuple[int, float]]
    """The number of changes, and the held-out cost above that of the best rung."""
    delay_is_clear: bool


def fit(
    timeline: Timeline, rows: np.ndarray, known: np.ndarray, delay: int, say: Callable[[str], None]
) -> Fit:
    """The windows come from `rows`. `known` and `delay`, in cycles, are the model to start from."""
    values = timeline.replay.values
    candidates = ladder.groups(values.keys, values.effectors)
    singles = np.eye(len(known), dtype=bool)
    say("finding the delay")
    scout = Shooting(timeline, timeline.choose(rows, SCOUTING_WINDOWS, delay), known, delay)
    scout.settle(whole=False, rounds=2)
    scout.find_delay()
    scout.settle(whole=False)
    _descend(scout, _coarse(scout), _COARSE_ROUNDS, lambda n: say(f"a rough fit, round {n}"))
    _descend(scout, singles, _SCOUTING_ROUNDS, lambda n: say(f"a closer fit, round {n}"))
    delay_is_clear = scout.find_delay()

    shooting = Shooting(timeline, timeline.choose(rows, WINDOWS, scout.delay), known, scout.delay)
    shooting.set_values(scout.values)
    shooting.settle(whole=False, rounds=2)
    shooting.find_late_actions()
    shooting.settle(whole=True)
    quadratic = _descend(shooting, singles, _FINE_ROUNDS, lambda n: say(f"every value, round {n}"))

    say("choosing the fewest changes")
    travel = shooting.travel()
    unreached = np.zeros(len(known), bool)
    unreached[shooting.limits] = np.diag(quadratic.hessians.sum(axis=0))[shooting.limits] < 1
    candidates = np.unique(candidates & ~unreached, axis=0)
    about_known = quadratic.from_point(-travel)
    rungs = ladder.climb(about_known, candidates[candidates.any(axis=1)])
    costs = ladder.held_out_costs(about_known, rungs)
    sizes = np.array([len(rung) for rung in rungs])
    selected = rungs[int(np.argmin(costs + SIGNIFICANT * sizes))]
    changed = _large_enough(shooting, about_known, ladder.partition(selected))
    step = about_known.along(changed.astype(float)).best_step() @ changed
    chosen = np.where(changed.any(axis=0), shooting.stepped(step - travel), known)
    # A limit that is never met is at least what the joint was seen to give.
    peaks = np.zeros(len(known))
    peaks[shooting.limits] = shooting.peak_demands()[shooting.is_clean()].max(axis=0, initial=0)
    shooting.set_values(np.where(unreached, np.maximum(known, peaks), chosen))
    shooting.settle(whole=False)
    needed = np.array([shooting.loss_without(each) > SIGNIFICANT for each in changed], bool)
    shooting.set_values(np.where(changed[~needed].any(axis=0), known, shooting.values))
    if len(changed := changed[needed]):
        for _ in range(2):
            shooting.step(changed, shooting.linearise(changed))
    # The noise so far includes the misses of values that have since been corrected.
    shooting.settle(whole=True)
    moved = shooting.travel() - travel
    tried = [(int(n), float(cost - costs.min())) for n, cost in zip(sizes, costs, strict=True)]
    return Fit(shooting, changed, quadratic.from_point(moved * ~unreached), tried, delay_is_clear)


def _coarse(shooting: Shooting) -> np.ndarray:
    """Few directions, which take a model that is far off into the right valley."""
    values, names = shooting.replay.values, []
    for (quantity, _), effector in zip(values.keys, values.effectors, strict=True):
        limb = effector[1:2] if effector[:1] in ("l", "r") else effector[:1]
        is_apart = limb == "l" and quantity in ("armature", "torque_limit", "sole_depth")
        shared = quantity in ("damping", "friction")
        names.append(f"{quantity} {effector if is_apart else '' if shared else limb}")
    return np.array(names) == np.unique(names)[:, None]


def _descend(
    shooting: Shooting, directions: np.ndarray, rounds: int, say: Callable[[int], None]
) -> Quadratic:
    """Gauss-Newton steps, and jumps where there is no slope. Returns the cost about the end."""
    is_stuck = False
    for number in range(1, rounds + 1):
        say(number)
        quadratic = shooting.linearise(directions)
        # Noise alone promises a fall of about one for each direction.
        is_flat = -quadratic.cost(quadratic.best_step()) < 3 * len(directions)
        if number == rounds:
            break
        if not (is_flat or is_stuck):
            is_stuck = shooting.step(directions, quadratic) < len(directions)
        elif shooting.find_soles() | shooting.find_weak_joints():
            is_stuck = False
        else:
            break
        shooting.settle(whole=False)
    return quadratic


def _large_enough(shooting: Shooting, about_known: Quadratic, changed: np.ndarray) -> np.ndarray:
    """Less the sets that are within their own error, or too small to matter."""
    keys, known = shooting.replay.values.keys, shooting.known
    least = np.array([tolerance(q, value) for (q, _), value in zip(keys, known, strict=True)])
    least /= np.where(shooting.by_factor, known, shooting.scales())
    while len(changed):
        along = about_known.along(changed.astype(float))
        errors = 4 * np.sqrt(np.diag(along.covariance()))
        margins = np.abs(along.best_step()) / np.maximum(errors, least[changed.argmax(axis=1)])
        if margins.min() >= 1:
            break
        changed = np.delete(changed, np.argmin(margins), axis=0)
    return changed
