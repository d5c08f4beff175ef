"""Finding by trial the limits within which a gait stays up."""

from collections.abc import Callable

from pitchfit.errors import PitchfitError
from pitchfit.gait.config import Limits, WalkConfig
from pitchfit.platforms import platform_of
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers, in_process

SELDOM, OFTEN = 0.02, 0.05
"""Shares of the actions that miss their cycle."""
# Short sprints hide falls.
SPRINT = Task(kind="sprint", seconds=28, stop_seconds=5, push=0.03, missed=SELDOM)
COMMANDS = Task(kind="commands", seconds=30, push=0.01)
_PROBE = Task(kind="sprint", seconds=14, stop_seconds=4)
SPRINTS, COMMAND_RUNS, BATCH = 16, 32, 8
_SPRINT_SCREEN, _LATE_SPRINT_SCREEN, _COMMAND_SCREEN = (120, 1), (80, 3), (300, 3)
"""Runs, and the falls allowed. Rare falls show only in many runs, which the search's quicker
physics makes first. A long burst of missed actions fells any fast gait."""
SLOWEST = 0.1
_MOST_CAUTION = 12
_FIRST_SEED = 2**40
"""Beyond the seeds of validation."""


def falls(config: WalkConfig, task: Task, seed: int, quickly: bool = False) -> bool:
    platform, episode = platform_of(config), task.episode(config.limits, seed)
    if quickly:
        return platform.roll_out(config, episode).fell
    return platform.walk(config, [episode], "in process")[0].fell


def holds(
    config: WalkConfig, task: Task, runs: int, allowed: int, run: Workers, quickly: bool = False
) -> bool:
    """Whether at most so many runs fall. It stops as soon as more have."""
    seeds, batch = range(_FIRST_SEED, _FIRST_SEED + runs), max(BATCH, runs // 10)
    for first in range(0, runs, batch):
        jobs = [(config, task, seed, quickly) for seed in seeds[first : first + batch]]
        if (allowed := allowed - sum(run(falls, jobs))) < 0:
            return False
    return True


def mostly_falls(config: WalkConfig) -> bool:
    """A quick probe, for a gait that was tuned on other physics than the installed server's."""
    return not holds(config, _PROBE, 3, 1, in_process)


def with_held_speed(
    config: WalkConfig, run: Workers, say: Callable[[str], None], missed: float
) -> WalkConfig:
    """`config`, with the highest top speed, up to its own, at which it stays up."""
    step, late = 0.02, SPRINT.model_copy(update={"missed": missed})
    while config.limits.forward >= SLOWEST:
        say(f"sprinting at {config.limits.forward:.2f} m/s")
        if (
            holds(config, SPRINT, *_SPRINT_SCREEN, run, quickly=True)
            and (late == SPRINT or holds(config, late, *_LATE_SPRINT_SCREEN, run, quickly=True))
            and holds(config, SPRINT, SPRINTS, 0, run)
        ):
            return config
        config = limited(config, forward=round((1 - step) * config.limits.forward, 3))
        step = min(1.3 * step, 0.15)
    raise PitchfitError("the gait falls at every speed; tune it for longer")


def with_safe_envelope(
    config: WalkConfig, run: Workers, say: Callable[[str], None], missed: float = OFTEN
) -> WalkConfig:
    """`config`, with limits lowered until it holds its top speed and bears random commands."""
    config = with_held_speed(config, run, say, missed)
    commands = COMMANDS.model_copy(update={"missed": missed})
    for caution in range(_MOST_CAUTION):
        tried = cautious(config, caution)
        say(f"random commands, with {tried.limits.sideways:.2f} m/s sideways")
        seldom = holds(tried, commands, *_COMMAND_SCREEN, run, quickly=True)
        if seldom and holds(tried, commands, COMMAND_RUNS, 1, run):
            return with_held_speed(tried, run, say, missed) if caution else tried
    raise PitchfitError("random commands fell the gait within any limits; tune it for longer")


def cautious(config: WalkConfig, caution: int) -> WalkConfig:
    """Combinations and changes of velocity go first, as they cause most falls; top speed last."""
    if not caution:
        return config
    limits, gentler, narrower = config.limits, 0.96**caution, 0.94 ** max(caution - 2, 0)
    return limited(
        with_rates(config, acceleration=gentler, braking=gentler),
        changing_share=limits.changing_share * 0.6**caution,
        fast_share=limits.fast_share * 0.85**caution,
        blend=min(limits.blend + 0.25 * caution, 1.0),
        side_acceleration=limits.side_acceleration * gentler**3,
        turn_acceleration=limits.turn_acceleration * gentler**3,
        forward=limits.forward * 0.93 ** max(caution - 4, 0),
        **{name: narrower * getattr(limits, name) for name in ("backward", "sideways", "turn")},
    )


def with_rates(config: WalkConfig, **shares: float) -> WalkConfig:
    """`config`, with these shares of its `acceleration` and `braking` at every speed."""
    old = config.schedule
    rates = {n: tuple(round(x * rate, 4) for rate in old.column(n)) for n, x in shares.items()}
    return config.with_columns(**rates)


def limited(config: WalkConfig, **limits: float) -> WalkConfig:
    rounded = {name: round(value, 4) for name, value in limits.items()}
    return config.model_copy(update={"limits": Limits(**config.limits.model_dump() | rounded)})
