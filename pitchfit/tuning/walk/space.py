"""A gait as the flat, bounded values that the search takes.

A name is `period@1.3` for the table's entry at that speed, `period+all` for an amount added at
every speed, `period+fast` for one that grows with the speed, or `asymmetry:period`.
"""

import numpy as np

from pitchfit.gait.config import Schedule, WalkConfig
from pitchfit.gait.parameters import PARAMETERS
from pitchfit.tuning.search import Values

Bounds = dict[str, tuple[float, float]]
_UNEQUAL = (
    *("period", "half_width", "pivot_inset", "pivot_ahead", "crouch", "push_off", "lift"),
    *("landing_height", "hip_support", "knee_support"),
)
"""The parameters that may differ between the legs."""


def key(name: str, speed: float) -> str:
    return f"{name}@{float(speed)}"


def to_values(schedule: Schedule) -> Values:
    return {
        key(name, speed): value
        for name in PARAMETERS
        for speed, value in zip(schedule.speeds, schedule.column(name), strict=True)
    }


def with_values(config: WalkConfig, values: Values) -> WalkConfig:
    speeds, table = config.schedule.speeds, {}
    for name, parameter in PARAMETERS.items():
        column = [values[key(name, speed)] for speed in speeds]
        if (shift := [values.get(f"{name}+{part}", 0.0) for part in ("all", "fast")]) != [0, 0]:
            added = np.interp(speeds, (speeds[0], speeds[-1] + 1e-9), (shift[0], sum(shift)))
            ends = min(parameter.low, *column), max(parameter.high, *column)
            column = np.clip(column + added, *ends).tolist()
        table[name] = tuple(column)
    unequal = {name.partition(":")[2]: x for name, x in values.items() if ":" in name}
    return config.model_copy(
        update={
            "schedule": Schedule(speeds=speeds, values=table),
            "asymmetry": config.asymmetry | unequal,
        }
    )


def asymmetry_bounds() -> Bounds:
    """Small enough to leave a positive parameter positive."""
    reaches = {
        name: min(0.15 * (each.high - each.low), 0.5 * each.low if each.low > 0 else np.inf)
        for name, each in PARAMETERS.items()
        if name in _UNEQUAL
    }
    return {f"asymmetry:{name}": (-reach, reach) for name, reach in reaches.items()}
