"""Robust least squares on a loss that is smooth only from afar.

A contact that moves into another step makes the loss jump, and between jumps the slope can point
anywhere. scipy's `least_squares` stalls there. So slopes are taken over a wide nudge first, which
narrows whenever progress ends (implicit filtering), and all of a step's trials run in one batch.
"""

import numpy as np

from pitchfit.ball.fit.objective import Objective
from pitchfit.ball.state import Array

NUDGES = (0.02, 0.003, 1e-5)
_DAMPINGS = (0.02, 2.0, 100.0)


def least_squares(
    objective: Objective, point: Array, iterations: int = 5, nudges: tuple[float, ...] = NUDGES
) -> Array:
    """Reweighted Levenberg-Marquardt on the soft L1 loss, within the unit cube."""
    level = 0
    for _ in range(iterations):
        errors, jacobian, scale = weighted_slopes(objective, point, nudges[level])
        distances = np.linalg.norm(errors, axis=-1)
        residuals = (errors * root_weights(distances, scale)[..., None]).ravel()
        jacobian = jacobian.reshape(len(point), -1)
        gradient = jacobian @ residuals
        held = ((point <= 0) & (gradient > 0)) | ((point >= 1) & (gradient < 0))
        jacobian[held], gradient[held] = 0.0, 0.0
        # Errors of the present size must not move a value that they say little about.
        inertia = np.eye(len(point)) * (residuals @ residuals + 1e-12)
        steps = [np.linalg.solve(jacobian @ jacobian.T + d * inertia, -gradient) for d in _DAMPINGS]
        trials = np.clip(point + np.array(steps), 0.0, 1.0)
        losses = np.hypot(objective.distances(trials), scale).mean(axis=(1, 2))
        before = np.hypot(distances, scale).mean()
        if losses.min() < before:
            point = trials[losses.argmin()]
        level += bool(losses.min() > 0.97 * before)
        if level == len(nudges):
            break
    return point


def weighted_slopes(objective: Objective, point: Array, nudge: float) -> tuple[Array, Array, float]:
    """Errors [case, horizon, axis], their weighted slopes by free value, and the loss's scale."""
    nudges = np.where(point > 0.5, -nudge, nudge)
    errors = objective.errors(np.vstack([point, point + np.diag(nudges)]))
    slopes = (errors[1:] - errors[0]) / nudges[:, None, None, None]
    size = np.abs(slopes).max(axis=(2, 3), keepdims=True)
    jumps = size > 30 * np.quantile(size, 0.9, axis=1, keepdims=True) + 10
    distances = np.linalg.norm(errors[0], axis=-1)
    scale = float(np.quantile(distances, 0.6)) + objective.config.noise
    return (
        errors[0],
        np.where(jumps, 0.0, slopes) * root_weights(distances, scale)[..., None],
        scale,
    )


def root_weights(distances: Array, scale: float) -> Array:
    """The soft L1 loss is quadratic up to `scale`, and linear beyond."""
    return np.asarray((1 + (distances / scale) ** 2) ** -0.25)
