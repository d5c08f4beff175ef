# The first step of the K1's long tuning, which k1-agile.yaml and k1-precise.yaml follow:
#   pitchfit tune K1 --settings experiments/walk/k1.yaml --out k1.json
tune:
  rounds:
    upright:
      limits: {forward: 1.45}
      # The T1's walk at 1 m/s, with lengths scaled by 0.83 and servo gains by 0.7.
      start: {
        period: 0.18, com_height: 0.81, half_width: 0.081, pivot_inset: 0.002, pivot_ahead: 0.01,
        stride_share: 0.69, acceleration: 1.3, braking: 1.3, crouch: 0.075, lean: -0.051,
        bounce_sine: -0.004, bounce_cosine: 0.004, push_off: -0.01, heel_strike: 0.14,
        toe_off: 0.011, arm_swing: 1.6, lift: 0.084, lift_peak: 0.32, lift_forward: -0.06,
        lift_pitch: -0.36, landing_height: 0.002, leaving_speed: 0.045, landing_speed: 1.1,
        capture_x: 1.2, capture_y: 1.2, trust_x: 0.42, trust_y: 0.41, trust_vx: 0.025,
        trust_vy: 0.021, probe_height: 0.11, hip_pitch_gain: 0.26, hip_pitch_damping: 0.071,
        hip_roll_gain: -0.43, hip_roll_damping: 0.062, hip_yaw_gain: -0.49,
        ankle_pitch_gain: 0.68, ankle_roll_gain: 0.62, ankle_speed_gain: 0.4, level_pitch: 0.22,
        level_roll: 0.94, level_yaw: 0.74, speed_gain: 0.4, hip_stiffness: 330, hip_damping: 11,
        yaw_damping: 2.9, knee_stiffness: 220, knee_damping: 5.4, ankle_stiffness: 160,
        ankle_damping: 1.5, hip_support: 0.84, knee_support: 0.78}
      tasks:
        sprint: {kind: sprint, seconds: 5, stop_seconds: 2, push: 0.15}
        commands: {kind: commands, seconds: 8, push: 0.1}
      search: {generations: 60, population: 16, seeds: 1, sigma: 0.06}
    steady:
      limits: {forward: 1.45, sideways: 0.2, turn: 1.2}
      start: {braking: 0.8, speed_gain: 0.7}
      tasks:
        pushes: {kind: sprint, seconds: 8, stop_seconds: 4, push: 0.27}
        commands: {kind: commands, seconds: 8, stand_share: 0.3, push: 0.15}
      search: {generations: 50, population: 16, seeds: 1, sigma: 0.035, confirm_seeds: 12}
    robust:
      start: {braking: 0.7}
      tasks:
        pushes: {kind: sprint, speed: 1.3, seconds: 8, push: 0.42, push_interval: 1.2, weight: 2}
        commands: {kind: commands, seconds: 6, interval: 1.5, push: 0.25}
      search: {generations: 80, population: 16, seeds: 2, sigma: 0.035, confirm_seeds: 60}
