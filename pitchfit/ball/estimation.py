"""A ball's state from a few frames: the start from which the model runs through them best.

Shooting, by Levenberg-Marquardt on many windows at once. It holds across a bounce, and it weighs
the expected spin against what the frames show of it.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pitchfit.ball.config import ON_THE_GROUND, BallConfig
from pitchfit.ball.models import MODELS
from pitchfit.ball.simulate import trace
from pitchfit.ball.spin import expected_ratio, expected_spin, rolling_spin, take_off
from pitchfit.ball.state import ORIENTATION, POSITION, SIZE, SPIN, VELOCITY, VX, VY, VZ, Array, Z

Rows = NDArray[np.intp] | NDArray[np.bool_] | slice
_NUDGE = 1e-6
_TURN = 0.1
"""A step changes an unseen quaternion by about this much at most."""
_ITERATIONS = 7
_SCAN = 25
_FASTEST_SPIN = 400.0
_ROLLING, _ENDING_ITS_SLIDE = (1.0, 0.005), (0.85, 0.4)
"""The spin's ratio, and its spread."""
_CLEARLY = 4.0
"""A difference of cost, which is a chi-squared."""


@dataclass(frozen=True)
class Windows:
    """Runs of equally many frames, [window, frame]. Times count from each run's first frame."""

    times: Array
    positions: Array
    orientations: Array | None = None
    prior: Array | None = None
    """[window, 2]: the spin's expected ratio and spread, where they are to stay fixed."""

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, index: Rows | tuple[slice, slice]) -> "Windows":
        orientations = None if self.orientations is None else self.orientations[index]
        prior = None if self.prior is None else self.prior[index]
        return Windows(self.times[index], self.positions[index], orientations, prior)

    def without_rotation(self) -> "Windows":
        return replace(self, orientations=None)

    def speed_error(self, noise: Array | float) -> Array:
        """The standard deviation of a line's slope through each window, at this noise."""
        return np.asarray(noise / self.times.std(axis=1) / self.times.shape[1] ** 0.5)


def estimate(config: BallConfig, windows: Windows, start: Array | None = None) -> Array:
    """The state at each window's first frame. `start` is an earlier estimate, to improve on."""
    if not MODELS[config.model].spins:
        windows = windows.without_rotation()
    if start is not None:
        return descend(config, windows, start)[0]
    plain = windows.without_rotation()
    frames = windows.times.shape[1]
    states = _first_guess(config, plain)
    if frames > 8:  # bounces give a long window local minima, so it grows in two stages
        states = descend(config, plain[:, : frames // 3], states)[0]
    states, cost = descend(config, plain, states)
    _try_other_climbs(config, plain, states, cost)
    if windows.orientations is None:
        return _settle_spin(config, plain, states) if MODELS[config.model].spins else states
    states[:, ORIENTATION] = windows.orientations[:, 0]
    best, second = _scan_spin(config, windows, states)
    states, cost = descend(config, windows, best)
    _try_other_climbs(config, windows, states, cost)
    poor = _poor(config, windows, cost)
    if len(poor):
        other, other_cost = descend(config, windows[poor], second[poor])
        _try_other_climbs(config, windows[poor], other, other_cost)
        keep_better(states, cost, poor, other, other_cost)
    return states


def misfit(config: BallConfig, values: Array, windows: Windows, states: Array) -> Array:
    """Model minus frames in metres, [window, trial, number], for `states` [window, trial, SIZE].

    `values` is one row, or a row a trial. A turn counts as the way that the surface moves.
    """
    count, trials = states.shape[:2]
    model = MODELS[config.model]
    times = np.repeat(windows.times, trials, axis=0)
    path = trace(model, values, states.reshape(-1, SIZE), times).reshape(count, trials, -1, SIZE)
    errors = path[..., POSITION] - windows.positions[:, None]
    if windows.orientations is not None and model.spins:
        turns = _turn_between(windows.orientations[:, None, 1:], path[:, :, 1:, ORIENTATION])
        errors = np.concatenate([errors, config.radius * turns], axis=2)
    return errors.reshape(count, trials, -1)


@dataclass(frozen=True)
class Linearised:
    """The least-squares problem near some states: in position, velocity and, with spin, spin."""

    cost: Array
    errors: Array
    step: Array
    gain: Array
    """[window, unknown, number]: the change of state that a change of misfit calls for."""


def linearise(
    config: BallConfig, windows: Windows, states: Array, damping: Array | float = 1e-9
) -> Linearised:
    model = MODELS[config.model]
    unseen = _seeks_orientation(windows, states)
    unknowns = (ORIENTATION if unseen else SPIN if model.spins else VELOCITY).stop
    nudges = _NUDGE * np.eye(unknowns + 1, SIZE, -1)
    nudges[:, SPIN] /= config.radius
    trials = states[:, None] + nudges
    if unseen:
        _normalise(trials)
    errors = misfit(config, config.packed, windows, trials)
    freedom = _freedom(windows)
    # A window that the model cannot follow is noisier than the log, and says less about spin.
    variance = config.noise**2 + (errors[:, 0] ** 2).sum(axis=1) / freedom
    weight = variance[:, None, None] ** -0.5
    residuals = errors * weight
    cost = freedom * np.log(variance)
    if model.spins:
        if windows.prior is not None:
            ratio, spread = windows.prior.T
        elif windows.orientations is None:
            ratio, spread = expected_ratio(config, states)
        else:  # this only tells whole turns apart: most balls spin less than they would rolling
            ratio = spread = np.full(len(states), 0.4)
        expected = ratio[:, None, None] * rolling_spin(trials[..., VELOCITY], config.radius)
        leeway = spread * np.hypot(states[:, VX], states[:, VY])
        leeway += 0.01 if windows.orientations is None else 0.5
        surprise = (trials[..., SPIN] - expected) * (config.radius / leeway[:, None, None])
        residuals = np.concatenate([residuals, surprise], axis=2)
        cost += (surprise[:, 0] ** 2).sum(axis=1)
    slopes = (residuals[:, 1:] - residuals[:, :1]) / _NUDGE
    held = _held_down(config, windows)
    slopes[held, Z] = slopes[held, VZ] = 0.0
    normal = slopes @ slopes.transpose(0, 2, 1)
    diagonal = np.einsum("wii->wi", normal)
    diagonal += np.reshape(damping, (-1, 1)) * diagonal + 1.0
    diagonal[:, ORIENTATION] += _TURN**-2
    inverse = -np.linalg.solve(normal, slopes) * (nudges[1:].sum(axis=1) / _NUDGE)[:, None]
    step = np.einsum("wun,wn->wu", inverse, residuals[:, 0])
    return Linearised(cost, errors[:, 0], step, inverse[..., : errors.shape[2]] * weight)


def _held_down(config: BallConfig, windows: Windows) -> NDArray[np.bool_]:
    """Those that stay on a hard ground. A fit would else invent a hop, to put friction off."""
    if config.physics.stepped or not config.physics.spins:
        return np.zeros(len(windows), bool)
    heights = windows.positions[..., Z] - config.rest_height
    return np.asarray(np.abs(heights).max(axis=1) < 0.002 + 4 * config.noise)


def _seeks_orientation(windows: Windows, states: Array) -> bool:
    return windows.orientations is None and bool(states[:, ORIENTATION].any())


def _normalise(states: Array) -> None:
    states[..., ORIENTATION] /= np.linalg.norm(states[..., ORIENTATION], axis=-1, keepdims=True)


def _freedom(windows: Windows) -> int:
    frames = windows.times.shape[1]
    turns = 0 if windows.orientations is None else 3 * (frames - 2)
    return max(3 * (frames - 2) + turns, 1)


def descend(config: BallConfig, windows: Windows, start: Array) -> tuple[Array, Array]:
    if MODELS[config.model].spins and windows.orientations is None and windows.prior is None:
        # A step into another cell of the prior would look like a step uphill.
        windows = replace(windows, prior=np.column_stack(expected_ratio(config, start)))
    states, held = start.copy(), _held_down(config, windows)
    states[held, Z], states[held, VZ] = config.rest_height, 0.0
    cost, damping = np.full(len(states), np.inf), np.full(len(states), 1e-6)
    trial, active = states.copy(), np.arange(len(states))
    for _ in range(_ITERATIONS):
        near = linearise(config, windows[active], trial[active], damping[active])
        gained = cost[active] - near.cost
        better, worse = active[gained > 0], active[~(gained > 0)]
        states[better], cost[better] = trial[better], near.cost[gained > 0]
        trial[better, : near.step.shape[1]] += near.step[gained > 0]
        trial[worse] = 0.75 * states[worse] + 0.25 * trial[worse]
        damping[worse] *= 100
        if _seeks_orientation(windows, start):
            _normalise(trial)
        trial[:, SPIN] = trial[:, SPIN].clip(-2 * _FASTEST_SPIN, 2 * _FASTEST_SPIN)
        active = active[np.abs(gained) > 0.02]
        if not len(active):
            break
    return states, cost


def with_ratio(config: BallConfig, states: Array, ratio: float) -> Array:
    """The same states, with this share of the spin of rolling."""
    states = states.copy()
    states[:, SPIN] = ratio * rolling_spin(states[:, VELOCITY], config.radius)
    return states


def _settle_spin(config: BallConfig, windows: Windows, states: Array) -> Array:
    """Take the prior of the state that was found, or that of sliding if the frames call for it."""
    states, cost = descend(config, windows, states)
    rows = np.flatnonzero(take_off(config, states)[1] <= 2 * ON_THE_GROUND)
    if not ((cell := config.spin.sliding) and len(rows)):
        return states

    def supposing(ratio: float, spread: float) -> tuple[Array, Array]:
        own = replace(windows[rows], prior=np.tile((ratio, spread), (len(rows), 1)))
        return descend(config, own, with_ratio(config, states[rows], ratio))

    sliding, sliding_cost = supposing(cell.ratio, cell.spread)
    if config.physics.stepped:
        keep_better(states, cost, rows, sliding, sliding_cost)
        return states
    # Frames that slide throughout say nothing of the slip that is left, and a launch's stands in.
    rolling, rolling_cost = supposing(*_ROLLING)
    ending, ending_cost = supposing(*_ENDING_ITS_SLIDE)
    cost[rows] += np.where(abs(sliding_cost - rolling_cost) > _CLEARLY, _CLEARLY, 0.0)
    keep_better(states, cost, rows, rolling, rolling_cost)
    keep_better(states, cost, rows, sliding, sliding_cost)
    keep_better(states, cost, rows, ending, ending_cost + 2 * _CLEARLY)
    return states


def _poor(config: BallConfig, windows: Windows, cost: Array) -> NDArray[np.intp]:
    """The windows that the model misses by far, and in which the ball leaves the ground."""
    missed = cost > _freedom(windows) * np.log((8 * config.noise) ** 2)
    return np.flatnonzero(missed & (np.ptp(windows.positions[..., 2], axis=1) > 0.0005))


def keep_better(states: Array, cost: Array, rows: NDArray, other: Array, other_cost: Array) -> None:
    better = other_cost < cost[rows] - 1.0
    states[rows[better]], cost[rows[better]] = other[better], other_cost[better]


def _first_guess(config: BallConfig, windows: Windows) -> Array:
    """As if nothing happened in the first interval."""
    stride = max(windows.times.shape[1] // 6, 1)
    interval, positions = windows.times[:, stride], windows.positions[:, ::stride]
    rolling = (
        np.abs(positions[:, :3, 2] - config.rest_height).max(axis=1) < 0.002 + 3 * config.noise
    )
    states = np.zeros((len(windows), SIZE))
    states[:, POSITION] = positions[:, 0]
    states[:, VELOCITY] = (positions[:, 1] - positions[:, 0]) / interval[:, None]
    states[:, VZ] = np.where(rolling, 0.0, states[:, VZ] + 0.5 * config.gravity * interval)
    states[:, SPIN] = expected_spin(config, states)
    return states


def _try_other_climbs(config: BallConfig, windows: Windows, states: Array, cost: Array) -> None:
    """Scan the vertical speed of the poor windows that may hold a bounce, coarsely and finely."""
    rows = _poor(config, windows, cost)
    z, intervals = windows.positions[rows, :, 2], np.diff(windows.times[rows], axis=1)
    longest = intervals.max(axis=1, initial=0.0)
    heights = (z - config.rest_height).clip(0)
    climb = np.abs(np.diff(z, axis=1) / intervals).max(axis=1) + config.gravity * longest
    low = heights.min(axis=1) < climb * longest
    rows = rows[low]
    if not len(rows):
        return
    width = 1.5 * np.sqrt(climb**2 + 2 * config.gravity * heights.min(axis=1))[low]
    values, plain = config.packed, windows[rows].without_rotation()
    start = states[rows]
    start[:, Z], start[:, VZ] = plain.positions[:, 0, 2], 0.0
    for _ in range(2):
        trials = np.repeat(start[:, None], _SCAN, axis=1)
        trials[..., VZ] += width[:, None] * np.linspace(-1, 1, _SCAN)
        off = (misfit(config, values, plain, trials)[..., 2::3] ** 2).sum(axis=2)
        start, width = trials[np.arange(len(rows)), off.argmin(axis=1)], width * 3 / _SCAN
    keep_better(states, cost, rows, *descend(config, windows[rows], start))


def _scan_spin(config: BallConfig, windows: Windows, states: Array) -> tuple[Array, Array]:
    """The best two spins about the first turn's axis: a fast ball turns often between frames."""
    assert windows.orientations is not None
    turn = _turn_between(windows.orientations[:, 0], windows.orientations[:, 1])
    size = np.linalg.norm(turn, axis=1, keepdims=True)
    axis, span = turn / (size + 1e-12), windows.times[:, -1]
    # Faster spins fit as well, whole turns apart, but the ground gives none beyond rolling.
    speed, lift, _ = take_off(config, states)
    fastest = (1.2 * np.hypot(speed, 0.5 * lift) / config.radius + 1 / span).clip(max=_FASTEST_SPIN)
    half = int(np.clip(np.quantile(fastest * span, 0.9), 4, 60))
    least = 2 * np.arcsin((size / 2).clip(max=1)) / windows.times[:, 1:2]
    rates = np.column_stack([least, fastest[:, None] * np.linspace(-1, 1, 2 * half + 1)])
    trials = np.repeat(states[:, None], rates.shape[1], axis=1)
    trials[..., SPIN] = rates[..., None] * axis[:, None]
    values = config.packed
    cost = (misfit(config, values, windows, trials) ** 2).sum(axis=2)
    # Neighbours lie in one basin, so only the lowest of each counts.
    cost[:, 2:-1][(cost[:, 2:-1] > cost[:, 1:-2]) | (cost[:, 2:-1] > cost[:, 3:])] = np.inf
    order, rows = np.argsort(cost, axis=1), np.arange(len(states))
    return trials[rows, order[:, 0]], trials[rows, order[:, 1]]


def _turn_between(first: Array, second: Array) -> Array:
    """The shorter rotation from one quaternion to another: its axis times 2 sin(angle / 2)."""
    aw, ax, ay, az = np.moveaxis(first, -1, 0)
    bw, bx, by, bz = np.moveaxis(second, -1, 0)
    x = bx * aw - bw * ax - by * az + bz * ay
    y = by * aw - bw * ay - bz * ax + bx * az
    z = bz * aw - bw * az - bx * ay + by * ax
    sign = np.copysign(2.0, aw * bw + ax * bx + ay * by + az * bz)
    return np.stack([sign * x, sign * y, sign * z], axis=-1)
