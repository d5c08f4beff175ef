"""From a logged run to the drives, with intervals; and checking them on another run."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np

from pitchfit.documents import Document, Estimate, Provenance, Record
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.identification import fitting
from pitchfit.hexapod.identification.fitting import AXES, Point
from pitchfit.hexapod.identification.replay import Replay
from pitchfit.hexapod.identification.rhythm import NoRhythm, Rhythm, find_rhythm
from pitchfit.hexapod.identification.search import find_drives, find_floor, find_lead, refine
from pitchfit.hexapod.motion import Motion
from pitchfit.hexapod.setup import DRIVES, FLOOR, Floor, Setup
from pitchfit.hexapod.table import LoggedRun

LONGEST = 20.0
"""Seconds of a log that are fitted, or four cycles if that is more."""
POOR_MISFIT = 1.5
WIDEST = 0.4
"""An amplitude's interval, in natural logarithms, or the threshold's in radians of phase."""


class HeldOut(Record):
    """The identified drives on another run. Only the phase and the floor are fitted to it."""

    log: str
    floor: Floor
    misfit: float
    leg_error: float
    foot_error: float
    """Root mean squares, in radians and metres, with the log's noise."""
    speed: float
    predicted_speed: float
    """In m/s. The fit never sees where the robot goes."""


class IdentifiedHexapod(Document):
    kind: Literal["identified hexapod"] = "identified hexapod"
    drives: dict[str, Estimate]
    floor: Floor | None = None
    """One that fits. Friction shows only if feet slip, so this is not a measurement."""
    misfit: float | None = None
    """Residuals over the expected error: at most 1 if the model explains the log."""
    held_out: HeldOut | None = None
    warnings: tuple[str, ...] = ()

    def metrics(self, truth: Mapping[str, float]) -> dict[str, float | None]:
        """Relative errors, and how well the held-out run is explained."""
        found = {name: estimate.value for name, estimate in self.drives.items()}
        errors = {
            f"hexapod_{name}_error": None if value is None else abs(value / truth[name] - 1)
            for name, value in found.items()
        }
        return errors | {"hexapod_held_out_misfit": self.held_out.misfit if self.held_out else None}


def identify(
    run: LoggedRun,
    setup: Setup,
    held_out: LoggedRun | None = None,
    say: Callable[[str], None] = lambda step: None,
) -> IdentifiedHexapod:
    """`setup` gives the masses, limits and sizes. Its drives and floor are not used."""
    if held_out and held_out.sha256 == run.sha256:
        raise PitchfitError(f"{held_out.name} is the run that is fitted; hold out another")
    setup = setup.changed({name: getattr(Setup().config, name) for name in DRIVES} | dict(Floor()))
    provenance = Provenance(
        inputs={log.name: log.sha256 for log in (run, held_out) if log},
        parameters=setup.model_dump(include={"config", "geometry"}, exclude_defaults=True),
    )
    motion = _unbroken(run.motion)
    try:
        rhythm = _rhythm(motion)
    except NoRhythm as cause:
        unknown = dict.fromkeys(DRIVES, Estimate(reason=str(cause)))
        return IdentifiedHexapod(drives=unknown, provenance=provenance)
    beat = _around(rhythm.period, 2 * rhythm.period_error)
    if not rhythm.stepping:
        reason = "the feet do not step, so nothing marks the phase; log a run with more lift"
        drives = dict.fromkeys(DRIVES, Estimate(reason=reason)) | {"drive_period": beat}
        return IdentifiedHexapod(drives=drives, provenance=provenance)

    say(f"the tripods alternate every {rhythm.period:.3f} s; searching for the drives")
    start = find_drives(_opening(setup, motion, rhythm)).point
    say("refining on the whole run")
    fit, jacobian = refine(_whole(setup, motion, rhythm), start)
    drives = _estimates(fit.point, fitting.half_widths(fit, jacobian, list(AXES)))
    warnings = []
    if len(motion.t) < len(run.motion.t):
        warnings.append(f"the log has gaps; only t = {motion.t[0]:g} to {motion.t[-1]:g} is used")
    if (misfit := fit.misfit) > POOR_MISFIT:
        drives["drive_period"] = beat
        warnings.append(
            f"the model departs from the log by {misfit:.1f} times its noise, so only the period "
            "is sure; check the masses, limits and sizes"
        )
    checked = None
    if held_out:
        say(f"checking on {held_out.name}")
        checked = _check(setup, fit.point, held_out)
        if checked.misfit > POOR_MISFIT:
            warnings.append(f"these drives do not explain {held_out.name}")
    return IdentifiedHexapod(
        drives=drives,
        floor=_floor(fit.point),
        misfit=misfit,
        held_out=checked,
        warnings=tuple(warnings),
        provenance=provenance,
    )


def _unbroken(motion: Motion) -> Motion:
    """The longest stretch with no gap across which the legs would have to be guessed."""
    gaps = np.flatnonzero(np.diff(motion.t) > max(0.1, 5 * motion.interval)) + 1
    return motion[max(np.split(np.arange(len(motion.t)), gaps), key=len)]


def _rhythm(motion: Motion) -> Rhythm:
    rhythm, axis = find_rhythm(motion), AXES["drive_period"]
    if not 0.99 * axis.low <= rhythm.period <= 1.01 * axis.high:
        raise NoRhythm(
            f"a cycle takes {rhythm.period:.3g}, outside {axis.low} to {axis.high} s; "
            "give t in seconds"
        )
    return rhythm


def _opening(setup: Setup, motion: Motion, rhythm: Rhythm) -> Replay:
    return Replay(setup, motion, rhythm, max(1.2, 1.4 * rhythm.period))


def _whole(setup: Setup, motion: Motion, rhythm: Rhythm) -> Replay:
    return Replay(setup, motion, rhythm, max(LONGEST, 4 * rhythm.period))


def _estimates(point: Point, widths: dict[str, float]) -> dict[str, Estimate]:
    reasons = {
        "drive_threshold": "the swing shows no clear start; log a run with more swing",
        "swing_drive_amp": "the legs hardly swing; log more swing, or a lower threshold",
        "lift_drive_amp": "the feet cross between rows; log more rows a second",
    }
    unknown = {name for name in reasons if widths[name] > WIDEST}
    if "swing_drive_amp" in unknown:
        unknown.add("drive_threshold")
    return {
        name: Estimate(reason=reasons[name])
        if name in unknown
        else Estimate(
            value=point[name],
            low=AXES[name].moved(point[name], -widths[name]),
            high=AXES[name].moved(point[name], widths[name]),
        )
        for name in DRIVES
    }


def _check(setup: Setup, point: Point, run: LoggedRun) -> HeldOut:
    motion = _unbroken(run.motion)
    try:
        rhythm = _rhythm(motion)
    except NoRhythm as cause:
        raise PitchfitError(f"{run.name}: {cause}") from cause
    replay = _opening(setup, motion, rhythm)
    fit = find_floor(replay, point | {"rise": rhythm.rise} | replay.latest_lead)
    fit = fitting.descend(replay, fit, ["rise", *FLOOR], 3)[0]
    replay = _whole(setup, motion, rhythm)
    fit = find_lead(replay, fit.point)
    logged, modelled = replay.logged, replay.modelled(fit.point)
    if modelled is None:
        raise PitchfitError(f"{run.name}: the model is unstable on the floor that fits this run")
    return HeldOut(
        log=run.name,
        floor=_floor(fit.point),
        misfit=fit.misfit,
        leg_error=float(np.sqrt(np.mean((modelled.legs - logged.legs) ** 2))),
        foot_error=float(np.sqrt(np.mean((modelled.feet - logged.feet) ** 2))),
        speed=logged.forward_speed,
        predicted_speed=modelled.forward_speed,
    )


def _floor(point: Point) -> Floor:
    return Floor(**{name: point[name] for name in FLOOR})


def _around(value: float, width: float) -> Estimate:
    return Estimate(value=value, low=value - width, high=value + width)
