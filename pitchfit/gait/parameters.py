"""The gait's parameters. Each has a value at every speed of a schedule, and is linear between."""

from typing import NamedTuple

import numpy as np


class Parameter(NamedTuple):
    default: float
    low: float
    high: float
    meaning: str


PARAMETERS = {
    # The pendulum and the steps.
    "period": Parameter(0.19, 0.14, 0.34, "one step, s"),
    "cycle_lock": Parameter(0.0, 0.0, 0.0, "1 to begin each step on a cycle, so that all match"),
    "com_height": Parameter(0.55, 0.2, 1.2, "the pendulum's height, m"),
    "half_width": Parameter(0.085, 0.04, 0.14, "from the centre line to a foot, m"),
    "pivot_inset": Parameter(0.0, -0.04, 0.05, "the pivot lies this far inside the ankle, m"),
    "pivot_ahead": Parameter(0.02, -0.08, 0.12, "and this far ahead of it, m"),
    "stride_share": Parameter(1.0, 0.3, 1.3, "the share of the speed that the legs sweep"),
    "acceleration": Parameter(1.0, 0.5, 2.5, "m/s^2"),
    "braking": Parameter(1.0, 0.5, 2.5, "m/s^2"),
    "splay": Parameter(0.0, 0.0, 0.0, "feet turned out by this share of half a step's turn"),
    "curve_lead": Parameter(0.0, 0.0, 0.0, "steps aim into a curve by this much of its turning, s"),
    # Posture.
    "crouch": Parameter(0.07, 0.015, 0.21, "below straight legs, m"),
    "lean": Parameter(0.05, -0.3, 0.5, "of the torso, forward, rad"),
    "bounce_sine": Parameter(0.0, -0.04, 0.04, "height added as sin(2 pi phase), m"),
    "bounce_cosine": Parameter(0.0, -0.04, 0.04, "height added as cos(2 pi phase), m"),
    "push_off": Parameter(0.0, -0.05, 0.08, "height added by the end of support, m"),
    "heel_strike": Parameter(0.0, -0.4, 0.4, "toe up at landing, rad"),
    "toe_off": Parameter(0.0, -0.2, 0.7, "heel up at lift-off, rad"),
    "arm_swing": Parameter(1.6, -0.5, 4.5, "shoulder angle for each metre between the knees, rad"),
    # The swing leg.
    "lift": Parameter(0.11, 0.01, 0.24, "of the foot, m"),
    "lift_peak": Parameter(0.4, 0.2, 0.75, "the phase of greatest lift"),
    "lift_forward": Parameter(0.0, -0.12, 0.12, "forward reach added with the lift, m"),
    "lift_pitch": Parameter(-0.2, -0.6, 0.6, "toe down added with the lift, rad"),
    "landing_height": Parameter(0.0, -0.04, 0.05, "the swing aims this far above the ground, m"),
    "leaving_speed": Parameter(0.1, -1.0, 1.3, "the share of joint speed kept at lift-off"),
    "landing_speed": Parameter(0.4, -1.0, 1.3, "the share of ground speed matched at landing"),
    "cartesian_swing": Parameter(0.0, 0.0, 0.0, "1 to design the swing for the foot instead"),
    # Stabilisation.
    "capture_x": Parameter(1.0, 0.6, 1.4, "the share of the capture point's error stepped out"),
    "capture_y": Parameter(1.0, 0.6, 1.4, "the same, sideways"),
    "trust_x": Parameter(0.3, 0.0, 0.8, "the share of position error that the pendulum adopts"),
    "trust_y": Parameter(0.3, 0.0, 0.8, "the same, sideways"),
    "trust_vx": Parameter(0.2, 0.0, 0.8, "the share of velocity error that the pendulum adopts"),
    "trust_vy": Parameter(0.2, 0.0, 0.8, "the same, sideways"),
    "probe_height": Parameter(0.1, -0.25, 0.4, "velocity is taken this far above the mass, m"),
    "hip_pitch_gain": Parameter(0.6, -0.4, 1.6, "the supporting hip against torso pitch"),
    "hip_pitch_damping": Parameter(0.0, -0.04, 0.08, "and against its rate, s"),
    "hip_roll_gain": Parameter(0.1, -0.6, 1.2, "the supporting hip against torso roll"),
    "hip_roll_damping": Parameter(0.0, -0.04, 0.08, "and against its rate, s"),
    "hip_yaw_gain": Parameter(0.0, -1.0, 1.0, "the supporting hip against the torso's twist"),
    "ankle_pitch_gain": Parameter(0.0, -1.0, 1.5, "the supporting ankle against torso pitch"),
    "ankle_roll_gain": Parameter(0.0, -1.0, 1.5, "the supporting ankle against torso roll"),
    "ankle_speed_gain": Parameter(0.05, -0.2, 0.5, "the ankle against excess speed, rad s/m"),
    "level_pitch": Parameter(1.0, -0.3, 1.6, "the share of torso pitch that the swing undoes"),
    "level_roll": Parameter(1.0, -0.3, 1.6, "the share of torso roll that the swing undoes"),
    "level_yaw": Parameter(0.8, -0.3, 1.6, "the share of torso twist that the swing undoes"),
    "speed_gain": Parameter(0.6, 0.2, 2.0, "the integral gain on speed, 1/s"),
    "side_gain": Parameter(0.0, 0.0, 0.0, "added to it for the sideways speed, 1/s"),
    "standing_damping": Parameter(0.08, 0.08, 0.08, "the ankles against pitch rate, standing, s"),
    # The servos.
    "hip_stiffness": Parameter(300.0, 60.0, 600.0, "N m/rad"),
    "hip_damping": Parameter(8.0, 1.0, 16.0, "N m s/rad"),
    "yaw_damping": Parameter(4.0, 1.0, 8.0, "of the hip's turning joint, N m s/rad"),
    "knee_stiffness": Parameter(300.0, 60.0, 600.0, "N m/rad"),
    "knee_damping": Parameter(7.0, 1.0, 16.0, "N m s/rad"),
    "ankle_stiffness": Parameter(60.0, 10.0, 350.0, "N m/rad"),
    "ankle_damping": Parameter(2.0, 0.3, 4.0, "N m s/rad"),
    "hip_support": Parameter(0.6, -0.3, 1.6, "the share of the weight's torque fed forward"),
    "knee_support": Parameter(0.6, -0.3, 1.8, "the same, at the knee"),
}

LONGEST_DELAY = 7
"""The most cycles that may run under older commands before an answer acts."""
VALUES = np.dtype([(name, float) for name in PARAMETERS])
"""The parameters at one speed, as compiled code reads them."""
