"""From agents' logs to `robot.json`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from pitchfit.documents import Estimate, Provenance
from pitchfit.errors import PitchfitError
from pitchfit.logs.formats.agent_motion import Motion, read_motions
from pitchfit.robot.from_model import twin_model
from pitchfit.robot.identification import scoring
from pitchfit.robot.identification.estimates import Estimates
from pitchfit.robot.identification.fitting import Fit, fit
from pitchfit.robot.identification.replay import Replay
from pitchfit.robot.identification.results import RobotFile, Rung
from pitchfit.robot.identification.shooting import Shooting
from pitchfit.robot.identification.windows import FRAMES, Timeline
from pitchfit.robot.twin import CYCLE, Change, Twin, tolerance
from pitchfit.servers.rcsssmj.model import model_digest

HOW_TO_RECORD = (
    "`pitchfit record-agent` makes one, from a routine of its own or, with `--listen`, from your "
    "agent as it is"
)
OF_JOINTS = ("armature", "damping", "friction", "torque_limit")
_FEWEST_ROWS, _ROWS_TO_SPARE = 40, 400
_BLOCK, _EVERY = 50, 5
"""Every fifth second is held out."""
_SCREENING_WINDOWS = 30


class NoAgentLog(PitchfitError):
    """None of the logs holds what identifying a robot needs."""


# Its matrices are small, and on a busy machine threads that wait for each other cost minutes.
@threadpool_limits.wrap(limits=1)
def identify_robot(
    logs: Iterable[Path | str],
    known: Twin | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> RobotFile:
    """Find the fewest changes to a T1's or K1's model with which it moves as the logs show.

    Args:
        logs: Files, archives or folders. Only the socket logs of rcsssmj agents are used.
        known: The model to start from and compare with. By default, the installed server's.
        progress: Hears what is being done.

    Example:
        found = identify_robot(["walk.agent.log.xz"])
        found.measured["total_mass"].value  # kg
        found.joints["Left_Knee_Pitch"]["torque_limit"].value  # N m, or None
    """
    progress("reading the agent's commands and senses")
    motions, warnings = _of_one_robot(read_motions(logs), known)
    known = known or Twin(robot=motions[0].robot)
    replay = Replay(twin_model(known.unchanged))
    values = replay.values.of(known)
    motions = _of_one_server(motions, replay, values, known.delay_cycles, warnings)
    timeline = Timeline(motions, replay)
    rows, held_out = _split(timeline)
    found = fit(timeline, rows, values, known.delay_cycles, progress)
    shooting, estimates = found.shooting, Estimates(found)
    told = {key: estimates.of(index) for index, key in enumerate(replay.values.keys)}
    twin, changed = _twin(found, estimates, known)
    delay = Estimate(value=twin.delay, low=twin.delay, high=twin.delay)
    if not (explained := shooting.explains()):
        warnings.append(
            "no member of the ladder explains the log: something else differs, such as a link's "
            "length, a joint's range or the contacts, or the logs are of several servers. The "
            "values are only the nearest; confirm on the real server whatever is tuned on them"
        )
    scores = None
    if len(held_out):
        progress("predicting held-out motion")
        models = (values, known.delay_cycles), (shooting.values, shooting.delay)
        scores = scoring.score(timeline, held_out, *models)
    joints = {
        joint.name: {quantity: told[quantity, joint.name] for quantity in OF_JOINTS}  # type: ignore[index]
        for joint in replay.values.joints.values()
    }
    return RobotFile(
        provenance=Provenance(inputs={motion.name: motion.digest for motion in motions}),
        twin=twin,
        known_delay=known.delay,
        changed=tuple(x for x in changed if told[x.quantity, x.part].value is not None),
        explained=explained,
        measured={
            "total_mass": estimates.total_mass(),
            **{f"torso_{key[0]}": each for key, each in told.items() if key[1] == "torso"},
            **{name: estimates.of_both_feet(name) for name in ("foot_friction", "sole_depth")},
            "delay": delay if found.delay_is_clear else Estimate(reason="the commands hardly vary"),
        },
        joints=joints,
        masses={part: each for (quantity, part), each in told.items() if quantity == "mass"},
        seconds=round(len(timeline.time) * CYCLE, 2),
        late_actions=round(float((shooting.delays > shooting.delay).mean()), 3),
        ladder=tuple(Rung(changes=n, held_out=round(cost, 1)) for n, cost in found.rungs),
        held_out=scores,
        warnings=tuple(warnings),
        advice=_advice(joints, scores is not None),
    )


def _of_one_robot(motions: list[Motion], known: Twin | None) -> tuple[list[Motion], list[str]]:
    if not motions:
        raise NoAgentLog(
            "identifying a robot needs an rcsssmj agent's log, with its commands and senses, and "
            f"a server's log has neither; {HOW_TO_RECORD}"
        )
    cycles: Counter[str] = Counter()
    for motion in motions:
        cycles[motion.robot] += len(motion.time)
    robot = known.robot if known else cycles.most_common(1)[0][0]
    if robot not in cycles:
        raise NoAgentLog(f"the logs are of a {motions[0].robot}, and the config is for a {robot}")
    others = [f"{x.name} is of a {x.robot}, and is left out" for x in motions if x.robot != robot]
    return [motion for motion in motions if motion.robot == robot], others


def _of_one_server(
    motions: list[Motion], replay: Replay, values: np.ndarray, delay: int, warnings: list[str]
) -> list[Motion]:
    """Beside a log of a changed server, one that the known model explains is of the old one."""

    def is_known(motion: Motion) -> bool:
        timeline = Timeline([motion], replay)
        if len(rows := timeline.usable()) < _FEWEST_ROWS:
            return False
        shooting = Shooting(
            timeline, timeline.choose(rows, _SCREENING_WINDOWS, delay), values, delay
        )
        shooting.settle(whole=False, rounds=2)
        shooting.settle(whole=True)
        return shooting.explains()

    old = [motion.name for motion in motions if len(motions) > 1 and is_known(motion)]
    new = [motion for motion in motions if motion.name not in old]
    if not old or sum(len(motion.time) for motion in new) < 2 * _FEWEST_ROWS:
        return motions
    warnings.append(
        f"the logs are of different physics. Left out, as the known model explains them: "
        f"{', '.join(old)}"
    )
    return new


def _split(timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """The rows at which fitted windows may start, and those for held-out ones."""
    rows, long = timeline.usable(), timeline.usable(scoring.LENGTH)
    if len(rows) < _FEWEST_ROWS:
        raise NoAgentLog(
            f"{', '.join(timeline.names)}: under a second of unbroken motion is too little to "
            f"identify the robot from; {HOW_TO_RECORD}"
        )
    if len(long) < _ROWS_TO_SPARE:
        return rows, long[:0]

    def is_held(row: np.ndarray) -> np.ndarray:
        return row // _BLOCK % _EVERY == _EVERY - 1

    fitted = rows[~is_held(rows) & ~is_held(rows + FRAMES - 1)]
    return fitted, long[is_held(long) & is_held(long + scoring.LENGTH - 1)]


def _twin(found: Fit, estimates: Estimates, known: Twin) -> tuple[Twin, list[Change]]:
    """The known twin with what was found, and those of the findings that are news."""
    shooting, model = found.shooting, found.shooting.replay.values
    changes = {(change.quantity, change.part): change for change in known.changes}
    news = []
    for index in np.flatnonzero(shooting.values != shooting.known).tolist():
        (quantity, part), stock = model.keys[index], float(model.initial[index])
        value, low, high = estimates.interval(index)
        if not found.changed[:, index].any():
            # A limit that was passed and never met: the twin has what was seen.
            low = high = value
        new = Change(quantity=quantity, part=part, known=stock, value=value, low=low, high=high)
        old = changes.pop((quantity, part), None)
        before = (old.low, old.high) if old else (stock, stock)
        if max(low - before[1], before[0] - high) > tolerance(quantity, before[1]) / 2:
            news.append(new.model_copy(update={"known": float(shooting.known[index])}))
        elif old:
            new = old
        if abs(new.value - stock) > tolerance(quantity, stock) / 2:
            changes[quantity, part] = new
    ordered = tuple(changes[key] for key in model.keys if key in changes)
    delay = round(shooting.delay * CYCLE, 3)
    digest = None if known.mjcf else model_digest(known.robot)
    update = {"changes": ordered, "delay": delay, "model_digest": digest}
    return known.model_copy(update=update), news


def _advice(joints: dict[str, dict[str, Estimate]], is_scored: bool) -> tuple[str, ...]:
    def untold(quantities: Sequence[str]) -> list[str]:
        return [n for n, own in joints.items() if any(own[q].value is None for q in quantities)]

    advice = []
    if names := untold(["torque_limit"]):
        advice.append(f"These joints never reached their torque limits: {', '.join(names)}.")
    if names := untold(OF_JOINTS[:3]):
        advice.append(f"These joints moved too little to tell all values: {', '.join(names)}.")
    if advice:
        advice.append(
            "The twin keeps what was known of them. `pitchfit record-agent` drives every joint "
            "to its limit; add its log to these."
        )
    if not is_scored:
        advice.append("Record at least ten seconds, so that some can be held out.")
    return tuple(advice)
