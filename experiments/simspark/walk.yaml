# pitchfit tune nao0 --settings experiments/simspark/walk.yaml
tune:
  bounds:
    heel_strike: [-0.2, 0.8]
    stride_share: [0.6, 1.6]
    speed_gain: [0.05, 1.0]
    push_off: [-0.05, 0.04]
    lift_pitch: [-0.9, 0.6]
  rounds:
    agile:
      limits: {forward: 0.7, backward: 0.4, sideways: 0.25, turn: 1.5, agile_speed: 0.7}
      start: {acceleration: 1.0, braking: 1.0}
      tasks:
        sprint: {kind: sprint, seconds: 3, weight: 0.5}
        commands: {kind: commands, seconds: 6, stand_share: 0.05}
      search: {generations: 32, population: 12, seeds: 1, sigma: 0.08, confirm_seeds: 8}
    steady:
      tasks:
        commands: {kind: commands, seconds: 12, stand_share: 0.1}
      search: {generations: 22, population: 12, seeds: 1, sigma: 0.05, margin: 0}
    sprint:
      limits:
        {forward: 1.25, backward: 0.4, sideways: 0.25, turn: 1.5, agile_speed: 0.5, fast_share: 0.12}
      speeds: [0.6, 1.1]
      tuned_speeds: [1.1]
      # From 50 generations of ramps to 1.4 m/s and then 60 of sprints, with 14 candidates each.
      start: {
        period: 0.115, com_height: 0.473, half_width: 0.0544, pivot_inset: 0.00276,
        pivot_ahead: 0.0203, stride_share: 1.0, acceleration: 1.14, braking: 0.791, splay: 1.38,
        crouch: 0.0318, lean: 0.11, bounce_sine: 0.000501, bounce_cosine: -0.00756,
        push_off: -0.0296, heel_strike: 0.188, toe_off: 0.351, arm_swing: 4.43, lift: 0.0214,
        lift_peak: 0.551, lift_forward: 0.0347, lift_pitch: -0.554, landing_height: 0.0058,
        leaving_speed: -0.35, landing_speed: -0.45, capture_x: 0.784, capture_y: 0.776,
        trust_x: 0.0795, trust_y: 0.371, trust_vx: 0.203, trust_vy: 0.0589, probe_height: 0.0709,
        hip_pitch_gain: 0.807, hip_pitch_damping: 0.000226, hip_roll_gain: -0.149,
        hip_roll_damping: 0.0194, hip_yaw_gain: 0.212, ankle_pitch_gain: 0.717,
        ankle_roll_gain: 0.435, ankle_speed_gain: -0.0472, level_pitch: 0.502, level_roll: 0.186,
        level_yaw: -0.111, speed_gain: 0.29}
      tasks:
        sprint: {kind: sprint, seconds: 7, stop_seconds: 1.5}
        commands: {kind: commands, seconds: 6, stand_share: 0.1}
      search: {generations: 28, population: 12, seeds: 1, sigma: 0.025, confirm_seeds: 8, margin: 0}
