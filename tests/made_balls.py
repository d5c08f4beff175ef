"""Tracks of a viscous ball and of a real one, integrated in small steps apart from the library."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

RADIUS, STEP = 0.05, 2e-4


@dataclass(frozen=True)
class Physics:
    flying: float = 0.55
    rolling: float = 0.85
    e_n: float = 0.62
    e_t: float = 0.8
    gravity: float = 9.81


def fly(physics, velocities, seconds=9.0, interval=0.04):
    """Positions [ball, frame, axis] of balls that start on the ground at the origin."""
    v = np.array(velocities, float)
    p, frames = np.tile([0.0, 0.0, RADIUS], (len(v), 1)), []
    for n in range(round(seconds / STEP)):
        if n % round(interval / STEP) == 0:
            frames.append(p.copy())
        aloft = (p[:, 2] > RADIUS) | (v[:, 2] != 0)
        if not aloft.any() and n % round(interval / STEP) == 0:
            t = np.arange(1, round(seconds / interval) - len(frames) + 1) * interval
            reach = -np.expm1(-physics.rolling * t) / physics.rolling
            frames += list(p + reach[:, None, None] * v)
            break
        before = v.copy()
        v *= np.exp(-np.where(aloft, physics.flying, physics.rolling) * STEP)[:, None]
        v[aloft, 2] -= physics.gravity * STEP
        p += STEP * (before + v) / 2
        lands = (p[:, 2] < RADIUS) & (v[:, 2] < 0)
        bounces = lands & (v[:, 2] < -0.6)
        v[bounces] *= physics.e_t, physics.e_t, -physics.e_n
        v[lands & ~bounces, 2], p[lands, 2] = 0.0, RADIUS
    return np.stack(frames, axis=1)


@dataclass(frozen=True)
class RealBall:
    air_drag: float = 0.05
    sliding: float = 2.5
    rolling: float = 0.55
    rolling_drag: float = 0.04
    e_n: float = 0.7
    grip: float = 0.6


def kick(ball, velocities, spin=0.0, seconds=9.0, interval=0.02, step=5e-4):
    """As `fly`, for a hollow ball that slides, then rolls. `spin` is a share of rolling's."""
    v = np.array(velocities, float)
    p, frames, slip = np.tile([0.0, 0.0, RADIUS], (len(v), 1)), [], (1 - spin) * v[:, :2]
    taken = 0.4  # of the slip that vanishes, by the centre's speed; the rest by the spin

    def size(vectors):
        return np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12

    for n in range(round(seconds / step)):
        if n % round(interval / step) == 0:
            frames.append(p.copy())
        aloft, before = ((p[:, 2] > RADIUS) | (v[:, 2] != 0))[:, None], v.copy()
        air = aloft * step * (ball.air_drag * size(v) * v + [0, 0, 9.81])
        rubbed = ~aloft * slip * np.minimum(ball.sliding * step / taken / size(slip), 1)
        braking = ~aloft * step * (ball.rolling + ball.rolling_drag * size(v) ** 2)
        v -= air + v * np.minimum(braking / size(v), 1)
        p += step * (before + v) / 2
        lands = (p[:, 2] < RADIUS) & (v[:, 2] < 0)
        bounces = lands & (v[:, 2] < -0.4)
        rubbed[bounces] = ball.grip * slip[bounces]
        v[:, :2] -= taken * rubbed
        slip -= rubbed + air[:, :2]
        v[lands, 2], p[lands, 2] = -ball.e_n * (bounces * v[:, 2])[lands], RADIUS
    return np.stack(frames, axis=1)


def launches(count, seed):
    """Every other one is a roll."""
    random = np.random.default_rng(seed)
    heading, speed = random.uniform(-np.pi, np.pi, count), random.uniform(1.5, 6, count)
    lift = random.uniform(2.5, 5.5, count) * (np.arange(count) % 2)
    return np.column_stack([speed * np.cos(heading), speed * np.sin(heading), lift])


def tracks(positions, interval=0.04):
    balls, frames, _ = positions.shape
    table = pd.DataFrame(positions.reshape(-1, 3).round(5), columns=list("xyz"))
    table.insert(0, "t", np.tile(np.arange(frames) * interval, balls).round(3))
    table.insert(0, "episode", np.repeat(np.arange(balls), frames))
    return table


def write_log(path, physics=None, count=12, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    tracks(fly(physics or Physics(), launches(count, seed))).to_csv(path, index=False)
    return path
