"""`usarsim.json`: the ball's drag, its kicks' speeds, and the ini section that suits them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.fit.measure import measure
from pitchfit.ball.settings import BallSettings
from pitchfit.documents import Document, Estimate, Provenance, parse
from pitchfit.errors import PitchfitError
from pitchfit.logs import Log
from pitchfit.usarsim.ini import BallSection, write_section
from pitchfit.usarsim.kicks import find_kicks, launch_speeds
from pitchfit.usarsim.timers import TimerSettings, best_timers

TUNED_KEYS = ("outRepositionTime", "inRepositionTime", "movementTolerance")
LAST_METRES = 0.3


class Calibration(Document):
    kind: Literal["usarsim"] = "usarsim"
    stand_in: bool
    """Whether any capture came from pitchfit's stand-in rather than from USARSim."""
    drag: Estimate
    """The rolling ball's, in 1/s."""
    final_drag: Estimate
    """Over the end of each roll. It is lower where the drag grows with speed."""
    kick_speeds: dict[str, Estimate]
    """In m/s, by Speed setting."""
    units_per_metre: float
    rest_distance: float
    before: BallSection
    section: BallSection

    def measurements(self) -> dict[str, Estimate]:
        """By a name that holds the unit."""
        speeds = {f"Speed {setting}, m/s": speed for setting, speed in self.kick_speeds.items()}
        return {"drag, 1/s": self.drag, **speeds}

    def export_ini(self, path: Path, base: Path | None = None) -> None:
        """The user's file with only the timers and tolerance changed, or else the whole section."""
        keys = TUNED_KEYS if base or path.exists() else BallSection.model_fields
        write_section(path, {key: getattr(self.section, key) for key in keys}, base)


def calibrate(
    logs: Sequence[Log],
    before: BallSection,
    units_per_metre: float,
    settings: TimerSettings,
    ball: BallSettings | None = None,
) -> Calibration:
    """`before` is the server's section so far. The drag is `ball.json`'s `alpha_rolling`."""
    before.rule(units_per_metre)
    for log in logs:
        if log.server != "usarsim":
            raise PitchfitError(f"{log.name}: not a USARSim capture; `pitchfit fit` reads this one")
    episodes = [e for log in logs for e in find_episodes(log, ball or BallSettings()).episodes]
    drag = measure(episodes)["alpha_rolling"]
    if drag.low is None or drag.low <= 0:
        raise PitchfitError(
            f"{', '.join(log.name for log in logs)}: no roll shows how the ball slows; "
            "record kicks with `pitchfit record --port PORT`"
        )
    final_drag = _final_drag(episodes)
    timers = best_timers(_lowest(drag, final_drag), units_per_metre, settings)
    return Calibration(
        provenance=Provenance(
            inputs={log.name: log.sha256 for log in logs}, parameters=settings.model_dump()
        ),
        stand_in=any(log.header.get("stand_in") for log in logs),
        drag=drag,
        final_drag=final_drag,
        kick_speeds=launch_speeds(find_kicks(logs), drag),
        units_per_metre=units_per_metre,
        rest_distance=settings.rest_distance,
        before=before,
        section=parse(BallSection, {**dict(before), **timers}, "the calibrated section"),
    )


def _final_drag(episodes: Sequence[Episode]) -> Estimate:
    """The stillness timer sees only a slow ball, so its tolerance must suit that ball's drag."""
    ends = []
    for episode in episodes:
        if episode.rest is not None and episode.rolls:
            roll = episode.rolls[-1]
            left = np.linalg.norm(episode.positions[roll] - episode.rest, axis=1)
            start = roll.start + int(np.sum(left > LAST_METRES))
            if roll.stop - start >= 4:
                ends.append(replace(episode, flights=(), rolls=(slice(start, roll.stop),)))
    if not ends:
        return Estimate(reason="no roll was seen to its end; record some that stay in the field")
    return measure(ends)["alpha_rolling"]


def _lowest(drag: Estimate, final: Estimate) -> float:
    """A drag that has fallen towards the end of a roll is taken to fall by as much again."""
    assert drag.value and drag.low
    if final.value is None or final.low is None or final.low <= 0:
        return drag.low
    return min(drag.low, final.low * min(final.value / drag.value, 1.0))
