"""Where the kernels find a config's numbers in `BallConfig.setup`, one flat array."""

RADIUS_AT, REST_HEIGHT_AT, GRAVITY_AT = range(3)
STEP_AT = 3
"""The model's time step, or 0 if it has none."""
SLOWEST_AT, FASTEST_AT, HIGHEST_LIFT_AT, SPEED_ERROR_AT = range(4, 8)
SHARES_AT, TURNING_SHARES_AT = 8, 11
"""The radii at 1 s, 2 s and rest, from positions and with rotation; -1 if there are none."""
SPIN_DECAY_AT, SLIDING_RATIO_AT, SLIDING_SPREAD_AT, CELL_COUNT_AT, CELLS_AT = range(14, 19)

CELL_SPEED, CELL_LIFT, CELL_CLEARANCE, CELL_RATIO, CELL_SPREAD, CELL_SIZE = range(6)
"""Within each cell of the spin prior."""
