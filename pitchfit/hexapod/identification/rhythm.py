"""The gait's period and phase, read from the log with no model."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from pitchfit.agent.hexapod import LIFT_PHASE
from pitchfit.hexapod.motion import Floats, Motion

TRIPOD_SIGNS = 1.0 - 2 * np.array(LIFT_PHASE)
MIN_CYCLES = 2.5
MIN_FRAMES_A_CYCLE = 6
MIN_SHARE = 0.4
"""Of a signal's variance that its fundamental must explain. A square wave's explains 0.81."""
MIN_FOOT_TRAVEL, MIN_LEG_TRAVEL = 0.004, 0.01
"""The least amplitudes that count as motion, in metres and radians."""
MAX_JITTER = 0.08
"""The scatter of the steps about a steady beat, in periods."""


class NoRhythm(Exception):
    """The message says why, and what to log instead."""


@dataclass(frozen=True)
class Rhythm:
    period: float
    period_error: float
    rise: float
    """A time near the middle of the log at which the first tripod passes the second, going up."""
    first: float
    last: float
    """When the tripods first and last change over."""
    stepping: bool
    """False if only the legs move, and the times are theirs."""


def find_rhythm(motion: Motion) -> Rhythm:
    signals = {
        True: (motion.feet @ TRIPOD_SIGNS / 6, MIN_FOOT_TRAVEL),
        False: (motion.legs @ TRIPOD_SIGNS / 6, MIN_LEG_TRAVEL),
    }
    for stepping, (signal, least) in signals.items():
        low, high = np.quantile(signal, [0.05, 0.95])
        if high - low < 2 * least:
            continue
        signal = (2 * signal - low - high) / (high - low)
        times, rising = _crossings(motion.t, signal)
        if len(times) < 2 * MIN_CYCLES - 1:
            if noise_of(signal[:, None]) < 0.2:
                raise NoRhythm("the tripods change over too few times; log three cycles or more")
            continue
        active = (motion.t >= times[0]) & (motion.t <= times[-1])
        period, share = _fundamental(motion.t[active], signal[active])
        if share >= MIN_SHARE:
            return _beat(motion, times, rising, period, stepping)
    raise NoRhythm("neither feet nor legs keep a steady tripod beat; log a run at one setting")


def noise_of(columns: Floats) -> float:
    """White noise's standard deviation, from second differences, robust to sudden moves."""
    return float(np.median(np.abs(np.diff(columns, 2, axis=0))) / (0.6745 * np.sqrt(6)))


def _crossings(t: Floats, signal: Floats) -> tuple[Floats, Floats]:
    """When the signal passes zero on its way between -0.5 and 0.5, and in which direction."""
    clear = np.flatnonzero(np.abs(signal) > 0.5)
    changes = np.flatnonzero(np.diff(np.sign(signal[clear])))
    times, rising = [], np.sign(signal[clear[changes + 1]])
    for before, after, sign in zip(clear[changes], clear[changes + 1], rising, strict=True):
        span = slice(before, after + 1)
        times.append(np.interp(0, np.sort(sign * signal[span]), t[span]))
    return np.array(times), rising


def _fundamental(t: Floats, signal: Floats) -> tuple[float, float]:
    """The strongest period, and the share of the variance that it explains."""
    even = np.interp(np.linspace(t[0], t[-1], len(t)), t, signal)
    even -= even.mean()
    span = t[-1] - t[0]
    peak = np.argmax(np.abs(np.fft.rfft(even, 8 * len(t)))) * (len(t) - 1) / (8 * len(t) * span)
    centred = signal - signal.mean()

    def unexplained(frequency: float) -> float:
        wave = np.mean(centred * np.exp(2j * np.pi * frequency * (t - t[0])))
        return float(1 - 2 * abs(wave) ** 2 / centred.var())

    bounds = (max(peak - 0.2 / span, 0.5 / span), max(peak + 0.2 / span, 0.6 / span))
    best = minimize_scalar(unexplained, bounds=bounds, method="bounded")
    return 1 / best.x, 1 - best.fun


def _beat(motion: Motion, times: Floats, rising: Floats, period: float, stepping: bool) -> Rhythm:
    if period < MIN_FRAMES_A_CYCLE * motion.interval:
        raise NoRhythm(
            f"a cycle spans under {MIN_FRAMES_A_CYCLE} rows, so a faster one would look the same; "
            "log more rows a second"
        )
    # The time of each change-over is rise + period * cycles.
    halves = (rising < 0) / 2
    turn = np.angle(np.mean(np.exp(2j * np.pi * ((times - times[0]) / period - halves))))
    cycles = np.round((times - times[0]) / period - halves - turn / (2 * np.pi)) + halves
    cycles -= np.round(cycles.mean())
    (period, rise), covariance = np.polyfit(cycles, times, 1, cov=True)
    if np.std(times - rise - period * cycles) > MAX_JITTER * period:
        raise NoRhythm("the beat changes during the log; log a run at one setting")
    # Frames that keep step with the gait hide an error of up to a frame at each end.
    error = np.hypot(np.sqrt(covariance[0, 0]), motion.interval / np.ptp(cycles) / 2)
    return Rhythm(float(period), float(error), float(rise), times[0], times[-1], stepping)
