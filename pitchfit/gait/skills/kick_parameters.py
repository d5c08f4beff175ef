"""The parameters of a kick from the walk. Lengths are in standing heights, to suit any robot."""

from pitchfit.gait.parameters import Parameter

STEPS = ("stride", "kick", "recovery")
"""The last stride, the step on the pivot leg, and the step after it."""
POSTURE = ("crouch", "lean")
"""These reach their changed value by the end of a step; the rest hold it throughout."""
GAIT_CHANGES = {
    "stride": ("half_width", "stride_share", "lift", *POSTURE),
    "kick": (
        *("half_width", "stride_share", "pivot_ahead", "pivot_inset", "toe_off"),
        *("hip_pitch_gain", "hip_roll_gain", "hip_yaw_gain", "arm_swing", "trust_vx", "lean"),
    ),
    "recovery": ("half_width", "stride_share", "trust_vx", "trust_vy"),
}

KICK_PARAMETERS = {
    # Placement.
    "lead": Parameter(0.8, 0.45, 1.4, "from the torso to the ball as the last stride begins"),
    "beside": Parameter(0.15, 0.05, 0.3, "the ball lies this far to the kicking side"),
    "stride_period": Parameter(1.1, 0.7, 1.6, "the last stride's time, in ordinary steps"),
    "stride_gain": Parameter(0.5, -0.3, 1.5, "the share of the remaining error that it makes up"),
    "kick_period": Parameter(1.6, 1.0, 2.4, "the time on the pivot leg, in ordinary steps"),
    "recovery_period": Parameter(1.0, 0.6, 1.5, "the same, for the step after"),
    "com_lift": Parameter(0.03, 0.01, 0.1, "the mass rises this much over the pivot leg"),
    # The ankle's path. Each time is a share of what is left of the step.
    "wind_time": Parameter(0.3, 0.05, 0.6, "when the foot is drawn back"),
    "wind_back": Parameter(0.45, 0.05, 0.9, "how far behind the point of contact"),
    "wind_up": Parameter(0.05, -0.14, 0.35, "and how far above it"),
    "wind_pitch": Parameter(0.5, -0.3, 1.4, "toe down, rad"),
    "wind_speed": Parameter(0.1, -0.5, 1.0, "the share of `toe_speed` that it has by then"),
    "contact_time": Parameter(0.4, 0.15, 0.8, "when the toe is to meet the ball"),
    "contact_ahead": Parameter(0.0, -0.15, 0.3, "it aims this far into the ball"),
    "contact_up": Parameter(0.02, -0.1, 0.25, "the ankle is this far above the ball's centre"),
    "contact_pitch": Parameter(0.0, -0.6, 1.0, "toe down, rad"),
    "toe_speed": Parameter(7.0, 0.5, 18.0, "at contact, a second"),
    "toe_rise": Parameter(0.1, -0.4, 1.1, "the slope of its path then"),
    "follow_time": Parameter(0.3, 0.1, 0.8, "when the follow-through ends"),
    "follow_ahead": Parameter(0.15, 0.0, 0.5, "how far past the point of contact"),
    "follow_up": Parameter(0.03, -0.08, 0.3, "and how far above it"),
    "release_time": Parameter(0.7, 0.1, 1.0, "when the walk has the leg back"),
    "foot_aside": Parameter(0.0, -0.08, 0.08, "the path lies this far outside the ball's centre"),
    "aside_gain": Parameter(0.0, -1.0, 1.0, "plus this share of how far outside its line it began"),
    "foot_slant": Parameter(0.0, -0.3, 0.3, "and slants outward by this slope"),
    "foot_yaw": Parameter(0.0, -0.4, 0.4, "toe out, rad"),
    "follow_tilt": Parameter(0.7, 0.0, 1.3, "the share of the torso's tilt that the leg undoes"),
    "follow_twist": Parameter(0.7, 0.0, 1.3, "and of its twist"),
    "foresight": Parameter(0.04, 0.0, 0.12, "the torso's motion is carried on this long, s"),
    "stiffness": Parameter(1.0, 0.3, 2.5, "of the kicking leg, against the walk's"),
    "damping": Parameter(0.8, 0.1, 1.3, "the same"),
    "power_curve": Parameter(0.0, -0.9, 0.9, "bends the way from the gentle values to the full"),
} | {
    f"{step}.{name}": Parameter(0.0, -0.5, 0.5, f"added to the gait's {name}, in its range")
    for step, names in GAIT_CHANGES.items()
    for name in names
}
