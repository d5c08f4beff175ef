"""Fitting the linear inverted pendulum to a logged centre of mass, one step ahead."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from pitchfit.gait.identification.results import GRAVITY, HeldOut, Pendulum
from pitchfit.gait.identification.steps import Steps
from pitchfit.gait.identification.tracks import Floats, Points, Track

MAX_TRIALS = 150
"""Of one stretch: neighbouring frames tell little that is new."""
OMEGA_RANGE = (0.5, 30.0)
MAX_OFFSET = 0.3
OUTLIER_SCALE = 0.01
"""Errors beyond this, in metres, weigh less: a robot in a match gets pushed."""


@dataclass(frozen=True)
class Trials:
    """Predictions to make, a row each. A column is a frame of the step ahead."""

    previous: Points
    current: Points
    outcome: Points
    interval: Floats
    frames: NDArray[np.int_]
    support: Points
    heading: Points

    @classmethod
    def of(cls, stretch: Track, steps: Steps) -> "Trials":
        ahead = round(steps.period / stretch.interval)
        inside = np.flatnonzero((stretch.t >= steps.changes[0]) & (stretch.t <= steps.changes[-1]))
        starts = inside[1:-ahead]
        starts = starts[np.linspace(0, len(starts) - 1, min(len(starts), MAX_TRIALS)).astype(int)]
        during = starts[:, None] + np.arange(ahead)

        # Support changes between frames, which matters when a step lasts two of them.
        support_integral = np.append(0, np.cumsum(steps.places * np.diff(steps.changes)))
        edges = stretch.t[during] + stretch.interval * np.array([-0.5, 0.5])[:, None, None]
        early, late = np.interp(edges, steps.changes, support_integral)
        return cls(
            previous=stretch.com[starts - 1],
            current=stretch.com[starts],
            outcome=stretch.com[starts + ahead],
            interval=np.full(len(starts), stretch.interval),
            frames=np.full(len(starts), ahead),
            support=(late - early) / stretch.interval,
            heading=np.exp(1j * stretch.yaw[during]),
        )

    @classmethod
    def joined(cls, parts: Sequence["Trials"]) -> "Trials":
        width = max(part.support.shape[1] for part in parts)

        def padded(array: NDArray) -> NDArray:
            return np.pad(array, [(0, 0), (0, width - array.shape[1])]) if array.ndim > 1 else array

        names = [field.name for field in fields(cls)]
        return cls(**{n: np.concatenate([padded(getattr(p, n)) for p in parts]) for n in names})

    def misses(self, omega: float, offset: float, roll: float) -> Points:
        """Prediction less outcome, for c'' = omega^2 (c - p) and frames h apart:

        c[k+1] = 2 c[k] - c[k-1] + 2 (cosh(omega h) - 1) (c[k] - p[k])

        The pivot p is as `Pendulum` says. At omega = 0 this is constant velocity.
        """
        gain = 2 * (np.cosh(omega * self.interval) - 1)
        previous, current = self.previous, self.current
        for frame, (foot, heading) in enumerate(zip(self.support.T, self.heading.T, strict=True)):
            lead = ((current - foot) * heading.conj()).real
            pivot = foot + heading * (offset + roll * lead)
            following = 2 * current - previous + gain * (current - pivot)
            previous, current = current, np.where(frame < self.frames, following, current)
        return current - self.outcome


def fit_pendulum(trials: Trials, com_height: float) -> Pendulum:
    def residuals(values: Floats) -> Floats:
        return trials.misses(*values).view(float) / OUTLIER_SCALE

    start = np.clip(np.sqrt(GRAVITY / max(com_height, 0.01)), *OMEGA_RANGE)
    bounds = ([OMEGA_RANGE[0], -MAX_OFFSET, 0], [OMEGA_RANGE[1], MAX_OFFSET, 1])
    omega, offset, roll = least_squares(
        residuals, [start, 0, 0.5], bounds=bounds, x_scale=[1, 0.02, 0.2], loss="soft_l1", ftol=1e-5
    ).x
    return Pendulum(
        omega=omega,
        height=GRAVITY / omega**2,
        offset=offset,
        roll=roll,
        residual=np.sqrt(np.mean(np.abs(trials.misses(omega, offset, roll)) ** 2)),
    )


def cross_validate(stretches: Sequence[Trials], com_height: float, folds: int) -> HeldOut | None:
    """Score each whole stretch with a pendulum fitted on the other folds."""
    folds = min(folds, len(stretches))
    if folds < 2:
        return None
    pendulum_misses, steady_misses = [], []
    for fold in range(folds):
        seen = [trials for index, trials in enumerate(stretches) if index % folds != fold]
        fit = fit_pendulum(Trials.joined(seen), com_height)
        unseen = Trials.joined(stretches[fold::folds])
        pendulum_misses.append(unseen.misses(fit.omega, fit.offset, fit.roll))
        steady_misses.append(unseen.misses(0, 0, 0))
    return HeldOut(
        predictions=sum(map(len, pendulum_misses)),
        pendulum_error=np.abs(np.concatenate(pendulum_misses)).mean(),
        constant_velocity_error=np.abs(np.concatenate(steady_misses)).mean(),
    )
