"""`usarsim.json`: the ball's drag, its kicks' speeds, and the ini section that suits them."""

from collections.abc import Sequence
from typing import Literal

from pitchfit.documents import Document, Estimate, Provenance, parse
from pitchfit.errors import PitchfitError
from pitchfit.logs import Log
from pitchfit.usarsim.ini import BallSection
from pitchfit.usarsim.kicks import find_kicks, launch_speeds
from pitchfit.usarsim.timers import TimerSettings, best_timers

TUNED_KEYS = ("outRepositionTime", "inRepositionTime", "movementTolerance")


class Calibration(Document):
    kind: Literal["usarsim"] = "usarsim"
    stand_in: bool
    """Whether any capture came from pitchfit's stand-in rather than from USARSim."""
    drag: Estimate
    """The rolling ball's, in 1/s."""
    kick_speeds: dict[str, Estimate]
    """In m/s, by Speed setting."""
    units_per_metre: float
    rest_distance: float
    before: BallSection
    section: BallSection


def calibrate(
    logs: Sequence[Log],
    drag: Estimate,
    before: BallSection,
    units_per_metre: float,
    settings: TimerSettings,
) -> Calibration:
    """`drag` is the fitted ball's `alpha_rolling`, and `before` the server's section so far."""
    check_captures(logs)
    if drag.value is None or drag.low is None or drag.low <= 0:
        raise PitchfitError(
            "the captures do not show how the ball slows; record more kicks with `pitchfit record`"
        )
    before.rule(units_per_metre)
    timers = best_timers(drag.low, units_per_metre, settings)
    return Calibration(
        provenance=Provenance(
            inputs={log.name: log.sha256 for log in logs}, parameters=settings.model_dump()
        ),
        stand_in=any(log.header.get("stand_in") for log in logs),
        drag=drag,
        kick_speeds=launch_speeds(find_kicks(logs), drag),
        units_per_metre=units_per_metre,
        rest_distance=settings.rest_distance,
        before=before,
        section=parse(BallSection, {**dict(before), **timers}, "the calibrated section"),
    )


def check_captures(logs: Sequence[Log]) -> None:
    for log in logs:
        if log.server != "usarsim":
            raise PitchfitError(f"{log.name}: not a USARSim capture; `pitchfit fit` reads this one")
