"""The paper's five quantities, each measured in its own phase of motion.

A flight or a roll is fitted to equations 5 and 6. A bounce lies where two flights meet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.polynomial.polynomial import polyder, polyfit, polyint, polyval

from pitchfit.ball.episodes.episode import Episode
from pitchfit.ball.episodes.phases import bounces_between
from pitchfit.ball.fit.intervals import pooled
from pitchfit.ball.state import Array
from pitchfit.documents import Estimate

TO_RECORD = {
    "alpha_flying": "no flight is long or clear enough; record lobs of a second or more",
    "alpha_rolling": "no roll is long or clear enough; record balls that roll out untouched",
    "e_n": "no bounce has three frames of flight on each side; record drops at 25 frames a second",
    "e_t": "no clear bounce has forward speed; record chips and lobs that bounce untouched",
    "e_n_growth": "no two clear bounces follow each other; record drops from 2 m or more",
    "gravity": "no flight is long or clear enough; record drops",
}
_SHARED_BLUR = 0.4
"""Of a bounce's stated error. The rest is scatter, which the jackknife sees for itself."""
Drag = tuple[float, float]
"""Deceleration over speed, and over its square."""
Sample = tuple[float, float, int]
"""A value, its standard error, and the number of its episode."""


@dataclass(frozen=True)
class _Glide:
    """One flight or roll under a given alpha. Time counts from its first frame."""

    start: float
    alpha: float
    terms: Array
    """[term, axis]: position, velocity, and the acceleration that is there beside drag."""
    better_alpha: float
    alpha_error: float
    term_errors: Array
    bend: Array = field(default_factory=lambda: np.zeros((1, 3)))
    """The way lost to drag that grows with the square of the speed, as polynomials in time."""

    def position(self, t: Array) -> Array:
        return np.asarray(
            _basis(t - self.start, self.alpha) @ self.terms - polyval(t - self.start, self.bend).T
        )

    def velocity(self, t: float) -> Array:
        return np.asarray(np.diff(self.position(np.array([t - 1e-5, t + 1e-5])), axis=0)[0] / 2e-5)


def measure(episodes: Sequence[Episode]) -> dict[str, Estimate]:
    """The five quantities, and gravity."""
    flights = [(n, e, part) for n, e in enumerate(episodes) for part in e.flights]
    rolls = [(n, e, part) for n, e in enumerate(episodes) for part in e.rolls]
    flying, rolling = _alpha(flights, "alpha_flying"), _alpha(rolls, "alpha_rolling")
    alpha = flying.value or 0.0
    drag = _two_drags(flights) or (alpha, 0.0)
    falls = [(n, _flight(episode, part, drag)) for n, episode, part in flights]
    gravity = [(-glide.terms[2, 2], glide.term_errors[2], n) for n, glide in falls]
    bounces = _bounces(episodes, drag)
    found = {
        "alpha_flying": flying,
        "alpha_rolling": rolling,
        **{name: _pool(samples, name) for name, samples in bounces.items()},
        "gravity": _pool(gravity, "gravity"),
    }
    return {name: _physical(each, 1.0 if name == "e_n" else np.inf) for name, each in found.items()}


def _physical(found: Estimate, most: float) -> Estimate:
    if found.value is None:
        return found
    ends = {
        name: float(np.clip(getattr(found, name), 0, most)) for name in ("value", "low", "high")
    }
    return found.model_copy(update=ends)


def _pool(samples: list[Sample], name: str) -> Estimate:
    table = np.array(samples).reshape(-1, 3)
    table = table[np.isfinite(table).all(axis=1)]
    if not len(table):
        return Estimate(reason=TO_RECORD[name])
    # e_t differs from bounce to bounce by nature, and the fast ones decide where a ball goes.
    cap = 0.05 if name == "e_t" else 0.4
    # Gravity acts during a contact, which biases every bounce alike, however clean the frames.
    least = 0.0015 if name == "e_n" else 0.0
    errors = table[:, 1] * (_SHARED_BLUR if name.startswith("e_") else 1.0) + 1e-9
    return pooled(table[:, 0], errors, table[:, 2].astype(np.intp), cap, least)


def _alpha(parts: list[tuple[int, Episode, slice]], name: str) -> Estimate:
    alpha, found = 0.5, Estimate(reason=TO_RECORD[name])
    for _ in range(10):
        glides = [(n, _glide(e, part, alpha, name == "alpha_flying")) for n, e, part in parts]
        found = _pool(
            [(g.better_alpha, g.alpha_error, n) for n, g in glides if g.alpha_error < 2], name
        )
        if found.value is None or abs(found.value - alpha) < 1e-4:
            break
        alpha = float(np.clip(found.value, max(alpha - 1, -0.5), alpha + 2))
    if found.value is None or found.high is None or found.high < 0:
        return Estimate(reason=TO_RECORD[name])
    vague = found.high - found.value > max(3 * found.value, 0.5)
    return Estimate(reason=TO_RECORD[name]) if vague else found


def _basis(t: Array, alpha: float) -> Array:
    alpha = alpha if abs(alpha) > 1e-4 else 1e-4
    reach = -np.expm1(-alpha * t) / alpha
    return np.column_stack([np.ones_like(t), reach, (t - reach) / alpha])


def _glide(episode: Episode, part: slice, alpha: float, flying: bool) -> _Glide:
    t, positions = episode.t[part] - episode.t[part.start], episode.positions[part]
    basis = _basis(t, alpha)
    slope = (_basis(t, alpha + 1e-3) - basis) / 1e-3
    terms, score, information, left, freedom = np.zeros((3, 3)), 0.0, 0.0, 0.0, -1
    for axes, count in [(slice(0, 2), 2), (slice(2, 3), 3)][: 2 if flying else 1]:
        solver = np.linalg.pinv(basis[:, :count])
        terms[:count, axes] = solver @ positions[:, axes]
        errors = positions[:, axes] - basis @ terms[:, axes]
        pull = slope @ terms[:, axes]
        pull -= basis[:, :count] @ (solver @ pull)
        score, information = score + (pull * errors).sum(), information + (pull**2).sum()
        left, freedom = left + (errors**2).sum(), freedom + errors.size - count * errors.shape[1]
    change = score / information if information > 1e-24 else 0.0
    noise = np.sqrt(episode.noise.max() ** 2 + max(left - change * score, 0) / max(freedom, 1))
    alpha_error = episode.noise.max() / np.sqrt(information) if information > 1e-24 else np.inf
    term_errors = noise * np.linalg.norm(np.linalg.pinv(basis), axis=1)
    return _Glide(episode.t[part.start], alpha, terms, alpha + change, alpha_error, term_errors)


def _drag_ways(t: Array, positions: Array) -> tuple[Array, Array]:
    """As polynomials in time, the way lost to a unit of viscous drag, and to one of quadratic."""
    rate = polyder(polyfit(t, positions, min(2 + len(t) // 8, 4)))
    grid = np.linspace(0, t[-1], 16)
    velocity = polyval(grid, rate).T
    square = polyfit(grid, velocity * np.linalg.norm(velocity, axis=1, keepdims=True), 5)
    return polyint(rate, 2).astype(float), polyint(square, 2).astype(float)


def _two_drags(flights: list[tuple[int, Episode, slice]]) -> Drag | None:
    """Both drags at once, if the flights clearly have a quadratic one. It would bias a bounce."""
    normal, pull = np.zeros((2, 2)), np.zeros(2)
    for _, episode, part in [each for each in flights if each[2].stop - each[2].start > 7][:100]:
        t, positions = episode.t[part] - episode.t[part.start], episode.positions[part]
        series = np.stack([-polyval(t, way).T for way in _drag_ways(t, positions)] + [positions])
        for axis, degree in enumerate((1, 1, 2)):
            series[..., axis] -= polyval(t, polyfit(t, series[..., axis].T, degree))
        design, seen = series[:2].reshape(2, -1).T, series[2].ravel()
        left = seen - design @ np.linalg.lstsq(design, seen)[0]
        weight = 1 / (left.var() + episode.noise.max() ** 2)
        normal, pull = normal + weight * design.T @ design, pull + weight * design.T @ seen
    covariance = np.linalg.pinv(normal)
    viscous, square = covariance @ pull
    is_clear = square > max(3 * np.sqrt(covariance[1, 1]), 0.01 * viscous)
    return (float(viscous), float(square)) if is_clear else None


def _flight(episode: Episode, part: slice, drag: Drag) -> _Glide:
    if not drag[1]:
        return _glide(episode, part, drag[0], flying=True)
    t, positions = episode.t[part] - episode.t[part.start], episode.positions.copy()
    bend = drag[1] * _drag_ways(t, positions[part])[1]
    positions[part] += polyval(t, bend).T
    return replace(_glide(replace(episode, positions=positions), part, drag[0], True), bend=bend)


def _bounces(episodes: Sequence[Episode], drag: Drag) -> dict[str, list[Sample]]:
    samples: dict[str, list[Sample]] = {"e_n": [], "e_t": [], "e_n_growth": []}
    ground_is_known = any(episode.rolls or episode.rest is not None for episode in episodes)
    for n, episode in enumerate(episodes):
        previous = None
        for before, after in bounces_between(
            episode.t, episode.positions[:, 2], [*episode.flights]
        ):
            falling, rising = (
                _flight(episode, part, drag) for part in _near(episode, before, after)
            )
            t = np.linspace(episode.t[before.stop - 1], episode.t[after.start], 200)
            contact = t[np.abs(falling.position(t) - rising.position(t))[:, 2].argmin()]
            into, out = falling.velocity(contact), rising.velocity(contact)
            if ground_is_known:  # a soft contact lies below it, where the ball is faster
                depth = episode.rest_height - falling.position(np.array([contact]))[0, 2]
                for velocity, glide in ((into, falling), (out, rising)):
                    left = velocity[2] ** 2 + 2 * glide.terms[2, 2] * max(depth, 0.0)
                    velocity[2] = np.sign(velocity[2]) * np.sqrt(max(left, 0.0))
            # Where a fixed step puts the contact scatters the speeds even in a clean log.
            blur = np.hypot(falling.term_errors[1], rising.term_errors[1]) + 0.01
            if not (-into[2] > 5 * blur and out[2] > 0):
                continue
            e_n, error, forward = -out[2] / into[2], -blur / into[2], np.hypot(*into[:2])
            if previous is None:
                samples["e_n"].append((e_n, error, n))
            elif previous[0] == before:
                samples["e_n_growth"].append((e_n / previous[1], 1.5 * error / e_n, n))
            # Later bounces have less slip left to lose, and noise decides which of them are seen.
            if previous is None and forward > 0.1 + 3 * blur:
                samples["e_t"].append((out[:2] @ into[:2] / forward**2, blur / forward, n))
            previous = (after, e_n)
    return samples


def _near(episode: Episode, before: slice, after: slice) -> tuple[slice, slice]:
    """The frames next to a bounce, where a drag that is not viscous does least harm."""
    seconds = 0.25 if episode.noise.max() < 5e-4 else 1.0
    frames = max(round(seconds / float(np.median(np.diff(episode.t)))), 4)
    return (
        slice(max(before.start, before.stop - frames), before.stop),
        slice(after.start, min(after.stop, after.start + frames)),
    )
