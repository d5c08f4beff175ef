"""What the controller remembers from cycle to cycle, and how the senses are laid out."""

import numpy as np

from pitchfit.gait.compiled import inner
from pitchfit.gait.parameters import LONGEST_DELAY

POSITION, ORIENTATION, GYRO, ANGLES = 0, 3, 7, 10
"""Where each reading starts in `senses`."""
STANDING, SHIFTING, STEPPING = 0, 1, 2
SETTLE_TIME = 0.9
"""The robot crouches and comes to rest for this long before it follows a command (s)."""
LAG = 2
"""Cycles from a command to the senses that show it, on the stock server."""

_SCALARS = (
    # Set once, from the config. `drop` is the height of the mass above the ankles, legs straight.
    *("cycle", "mass", "drop", "top_speed", "agile_speed", "side_limit", "turn_limit"),
    *("fast_share", "changing_share", "side_acceleration", "turn_acceleration"),
    # Seconds since the start, the share of the step that is done, and seconds of marking time.
    *("age", "phase", "waited"),
    # The mass and the supporting foot; then the other foot, or where it is to land.
    *("x", "y", "vx", "vy", "foot_yaw", "other_x", "other_y", "other_yaw"),
    *("roll", "pitch", "roll_rate", "pitch_rate", "excess_speed"),
    # The yaw that is wanted, the torso's mean yaw, and its twist from that mean.
    *("heading", "facing", "twist", "turn_rate"),
)
PAST = ("past_x", "past_y", "past_vx", "past_vy", "past_support")
"""The pendulum at each of the last `lag` cycles, the latest first."""
STATE = np.dtype(
    [(name, np.int64) for name in ("mode", "support", "lag")]
    + [("com", float, 3), ("command", float, 3)]
    + [(name, float) for name in _SCALARS]
    + [(name, float, 2) for name in ("trim", "mean_velocity", "mean_command", "velocity")]
    + [("last_position", float, 3), ("last_tilt", float, 4)]
    + [(name, float, LONGEST_DELAY + 1) for name in PAST]
)


@inner
def side_of(leg: int) -> float:
    """1 for the left leg, which is number 0, and -1 for the right."""
    return 1.0 - 2.0 * leg
