"""A gait as the flat values that the search takes, with names such as `period@1.3`."""

from pitchfit.gait.config import Schedule, WalkConfig
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.tuning.search import Values


def key(name: str, speed: float) -> str:
    return f"{name}@{float(speed)}"


def to_values(schedule: Schedule) -> Values:
    return {
        key(name, speed): value
        for name in PARAMETERS
        for speed, value in zip(schedule.speeds, schedule.column(name), strict=True)
    }


def with_values(config: WalkConfig, values: Values) -> WalkConfig:
    speeds = config.schedule.speeds
    table = {name: tuple(values[key(name, speed)] for speed in speeds) for name in PARAMETERS}
    return config.model_copy(update={"schedule": Schedule(speeds=speeds, values=table)})
