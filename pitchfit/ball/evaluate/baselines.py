"""The constants that teams have published for SimSpark. No fit starts from them."""

import math

from pitchfit.ball.config import BallConfig

ODENS = {"alpha_flying": 0.39, "alpha_rolling": 1.1, "e_n": 0.74, "e_t": 0.70, "e_n_growth": 1.03}
TITLES = {"odens": "ODENS 2013", "fc_portugal": "FC Portugal", "magma": "magma"}

_PUBLISHED = {
    # The paper has no rule for when bouncing ends; this cut-off suits its constants best.
    "odens": ("paper", {**ODENS, "gravity": 9.81, "min_bounce_speed": 1.9, "max_bounces": 100}),
    "fc_portugal": ("per_axis", {"step": 0.02, "drag": 1.0, "square_drag": 0.01, "longest": 6.0}),
    "magma": (
        "paper",
        {
            "gravity": 9.81,
            "alpha_flying": 0.4,
            "alpha_rolling": -math.log(0.987) / 0.02,
            "e_n": 0.67,
            "e_t": 0.75,
            "e_n_growth": 1.0,
            "min_bounce_speed": 0.05,
            "max_bounces": 3,
        },
    ),
}


def baselines(like: BallConfig) -> dict[str, BallConfig]:
    """Each team's model, for a ball of the size and on the floor of `like`."""
    return {
        name: BallConfig(
            model=model,
            values={**values, "rest_height": like.rest_height},
            floor=like.floor,
            noise=like.noise,
        )
        for name, (model, values) in _PUBLISHED.items()
    }
