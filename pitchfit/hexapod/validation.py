"""A tuned gait beside the untuned one, on floors that tuning never saw."""

from statistics import fmean

from pitchfit.documents import Record
from pitchfit.hexapod.setup import Floor, Setup
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.tuning import DRIFT_SECONDS, Floors


class FloorRun(Record):
    floor: Floor
    speed: float
    drift: float
    power: float
    default_speed: float
    tripod_share: float
    """Of the untuned gait."""


def validate(tuned: Setup, untuned: Setup, floors: Floors, count: int) -> list[FloorRun]:
    """20 s on each of `count` floors. The tuner's seeds are never this small."""
    trials = []
    for floor in map(floors.draw, range(count)):
        new, old = (simulate(each.changed(dict(floor)), DRIFT_SECONDS) for each in (tuned, untuned))
        trials.append(
            FloorRun(
                floor=floor,
                speed=new.speed,
                drift=new.drift,
                power=new.power,
                default_speed=old.speed,
                tripod_share=old.tripod_share,
            )
        )
    return trials


def trial_metrics(trials: list[FloorRun]) -> dict[str, float | None]:
    """Speeds are means; the rest are of the worst floor."""
    ratios = [trial.speed / trial.default_speed for trial in trials if trial.default_speed > 0]
    return {
        "hexapod_speed": fmean(trial.speed for trial in trials),
        "hexapod_default_speed": fmean(trial.default_speed for trial in trials),
        "hexapod_speed_ratio": min(ratios, default=None),
        "hexapod_drift": max(trial.drift for trial in trials),
        "hexapod_power": max(trial.power for trial in trials),
        "hexapod_tripod_share": min(trial.tripod_share for trial in trials),
    }
