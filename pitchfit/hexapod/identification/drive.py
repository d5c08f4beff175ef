"""From a logged run to the drive's four values, and a check of them on another run."""

from dataclasses import replace
from typing import Literal

import numpy as np

from pitchfit.agent.hexapod import CENTIMETRE
from pitchfit.documents import Document, Estimate, Provenance, Record
from pitchfit.errors import PitchfitError
from pitchfit.hexapod.identification.clock import Clock, Unidentifiable, fit_clock
from pitchfit.hexapod.identification.joints import fit_lift, fit_swing
from pitchfit.hexapod.motion import Floats, Motion
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.table import LoggedRun

NAMES = ("drive_period", "drive_threshold", "swing_drive_amp", "lift_drive_amp")
MAX_FRAMES = 60_000
MAX_UNCERTAINTY = 0.25
"""An amplitude whose interval reaches further than this share of it is not given."""
MAX_THRESHOLD_UNCERTAINTY = 0.1
MODEL_ERROR = 0.03
"""Of an amplitude, for the small forces that the laws leave out."""
TIMING_ERROR = 0.35
"""Of a frame, for the same."""
REPLAY_SECONDS = 20.0
SHARPENINGS = 2
SHARP_ENOUGH = 0.01
"""A threshold whose interval reaches less than this share of it is left as it is."""


class HeldOut(Record):
    """The model, driven by the identified values, against a run that they were not fitted to."""

    leg_error: float
    foot_error: float
    """Root mean squares, as shares of the logged motion's own spread."""
    speed: float
    predicted_speed: float


class IdentifiedDrive(Document):
    kind: Literal["hexapod drive"] = "hexapod drive"
    estimates: dict[str, Estimate]
    """In Unreal's units."""
    held_out: HeldOut | None = None
    """Null without such a run, or if a value is missing."""


def identify_drive(
    run: LoggedRun, setup: Setup | None = None, held_out: LoggedRun | None = None
) -> IdentifiedDrive:
    """`setup` gives the masses, sizes and leg limit; its drive values are not read."""
    setup = setup or Setup()
    if held_out and held_out.sha256 == run.sha256:
        raise PitchfitError(f"{held_out.name} is the same run as {run.name}; hold out another")
    estimates = _estimate(run.motion[:MAX_FRAMES], setup)
    values = {name: estimate.value for name, estimate in estimates.items()}
    score = None
    if held_out and None not in values.values():
        score = _replay(setup.changed(values, f"as identified from {run.name}"), held_out)
    known = setup.model_dump(exclude={"config": set(NAMES)})
    inputs = {each.name: each.sha256 for each in (held_out, run) if each}
    return IdentifiedDrive(
        estimates=estimates, held_out=score, provenance=Provenance(inputs=inputs, parameters=known)
    )


def _estimate(motion: Motion, setup: Setup) -> dict[str, Estimate]:
    try:
        clock = fit_clock(motion)
    except Unidentifiable as reason:
        return dict.fromkeys(NAMES, Estimate(reason=str(reason)))
    found = {"drive_period": _interval(np.full(2, clock.period), clock.period_error)}
    limbs = motion.limbs(setup.geometry)
    try:
        lift = fit_lift(motion, limbs, clock, setup)
        flip = lift.start[0]
        flip_error = np.hypot(2 * lift.start.std(), TIMING_ERROR * motion.interval)
        found["lift_drive_amp"] = _amplitude(
            lift.acceleration * setup.config.foot_mass / CENTIMETRE
        )
    except Unidentifiable as reason:
        # The drive then flipped at most about a frame before the feet passed.
        flip, flip_error = -motion.interval / 2, motion.interval
        found["lift_drive_amp"] = Estimate(reason=str(reason))
    try:
        swing = fit_swing(motion, limbs, clock, flip, setup)
        found["swing_drive_amp"] = _amplitude(np.degrees(swing.acceleration))
        found["drive_threshold"] = _threshold(swing.start, flip_error, clock)
        if found["swing_drive_amp"].value is None:
            found["drive_threshold"] = found["swing_drive_amp"]
    except Unidentifiable as reason:
        found["swing_drive_amp"] = found["drive_threshold"] = Estimate(reason=str(reason))
    found = {name: found[name] for name in NAMES}
    threshold = found["drive_threshold"]
    if any(estimate.value is None for estimate in found.values()):
        return found
    if (threshold.high or 0) < (1 + SHARP_ENOUGH) * (threshold.value or 0):
        return found
    return _sharpened(found, motion, clock, flip, setup)


def _interval(samples: Floats, extra: float) -> Estimate:
    """The first sample is the estimate. `extra` is an error that resampling cannot see."""
    value = samples[0]
    low, high = np.quantile(samples[1:], [0.025, 0.975])
    reach = np.hypot(np.maximum([value - low, high - value], 2 * samples[1:].std()), extra)
    return Estimate(value=value, low=max(value - reach[0], 0), high=value + reach[1])


def _amplitude(samples: Floats) -> Estimate:
    if samples[0] <= 0 or 2 * samples.std() > MAX_UNCERTAINTY * samples[0]:
        return Estimate(
            reason="no steady push stands out from the noise; log a longer walk, and check the "
            "columns' signs"
        )
    return _interval(samples, MODEL_ERROR * samples[0])


def _threshold(starts: Floats, flip_error: float, clock: Clock) -> Estimate:
    """threshold = sin(2 pi start / period)"""
    rate = 2 * np.pi / clock.period
    thresholds = np.sin(rate * starts)
    error = rate * np.cos(rate * starts[0]) * flip_error
    if np.hypot(2 * thresholds.std(), error) > MAX_THRESHOLD_UNCERTAINTY:
        return Estimate(
            reason="the legs are not seen coasting before they swing; log a slower walk, at 500 Hz"
        )
    return _interval(thresholds, error)


def _sharpened(
    found: dict[str, Estimate], motion: Motion, clock: Clock, flip: float, setup: Setup
) -> dict[str, Estimate]:
    """Fit the logged legs again, on the model's body instead of the logged one.

    Noise in the body's position swamps the short coast before a swing, and the model's body has
    none. It is right only if the model is, so the intervals stay, and must hold the new values.
    """
    values = {name: float(estimate.value or 0) for name, estimate in found.items()}
    for _ in range(SHARPENINGS):
        try:
            logged, model = _side_by_side(setup.changed(values), motion, clock)
            blend = replace(model, legs=logged.legs)
            swing = fit_swing(blend, blend.limbs(setup.geometry), clock, flip, setup)
        except (Unidentifiable, PitchfitError):
            return found
        values["drive_threshold"] = np.sin(2 * np.pi * swing.start[0] / clock.period)
        values["swing_drive_amp"] = np.degrees(swing.acceleration[0])
    if all((found[n].low or 0) <= values[n] <= (found[n].high or 0) for n in NAMES):
        return {
            name: found[name].model_copy(update={"value": float(values[name])}) for name in NAMES
        }
    return found


def _side_by_side(setup: Setup, motion: Motion, clock: Clock) -> tuple[Motion, Motion]:
    """The logged frames from the first swap on, and the model's at the same times."""
    period, first = setup.config.drive_period, clock.swaps[0]
    logged = motion[(motion.t >= first - period / 4) & (motion.t <= first + REPLAY_SECONDS)]
    model = simulate(setup, max(logged.t[-1] - first, 2 * period) + 1.5 * period).motion
    model_clock = fit_clock(model)
    shift = model_clock.swaps[model_clock.risen == clock.risen[0]][0] - first
    return logged, replace(model.at(logged.t + shift), t=logged.t)


def _replay(setup: Setup, run: LoggedRun) -> HeldOut:
    """Only the phase is taken from the run."""
    try:
        actual, predicted = _side_by_side(setup, run.motion, fit_clock(run.motion))
    except Unidentifiable as reason:
        raise PitchfitError(f"{run.name} cannot serve as the held-out run: {reason}") from reason

    def speed(motion: Motion) -> float:
        return float(np.hypot(*(motion.position[-1] - motion.position[0])[:2]) / np.ptp(motion.t))

    return HeldOut(
        leg_error=np.sqrt(np.mean((predicted.legs - actual.legs) ** 2)) / actual.legs.std(),
        foot_error=np.sqrt(np.mean((predicted.feet - actual.feet) ** 2)) / actual.feet.std(),
        speed=speed(actual),
        predicted_speed=speed(predicted),
    )
