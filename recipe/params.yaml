# docs/recipe.md describes the recipe, and docs/walk-tuning.md and docs/skills.md its rounds.

# Each profile's robot: one of the server's, or a model file such as robots/Mine/robot.xml.
robots: {rcsssmj-t1: T1, rcsssmj-k1: K1, simspark-nao: nao0}
# The profiles that get kicks and get-ups too.
playing: [rcsssmj-t1, rcsssmj-k1, simspark-nao]

tune:
  seed: 0
  # Lengths, speeds and gains suit a robot of this size, and are scaled to any other.
  size: {leg: 0.558, mass: 31.6}
  finds_limits: true
  # Left free, a search buys a quicker answer to commands with falls.
  bounds: {acceleration: [1.2, 1.2], braking: [1.2, 1.2], speed_gain: [0.8, 0.8]}
  rounds:
    # The fastest stride. A fall costs nothing here, or the search would never dare to run.
    stride:
      limits: {forward: 4.0, backward: 0.75, sideways: 0.35, turn: 1.8, agile_speed: 1.0,
               fast_share: 0.1, blend: 1.0, changing_share: 0.4, side_acceleration: 1.2}
      # A slow pendulum and stiff ankles that trust the sensed speed little.
      start: {com_height: 0.8, stride_share: 0.65, crouch: 0.11, lean: -0.1, lift: 0.15,
              lift_peak: 0.32, landing_speed: 0.8, trust_vx: 0.08, trust_vy: 0.05,
              hip_pitch_gain: 0.3, hip_pitch_damping: 0.05, hip_yaw_gain: -0.4,
              ankle_pitch_gain: 0.8, ankle_roll_gain: 0.5, ankle_speed_gain: 0.3, level_pitch: 0.5,
              hip_stiffness: 400, hip_damping: 12, ankle_stiffness: 180}
      tasks:
        ramp: {kind: ramp, seconds: 8, push: 0.04, missed: 0.05, varied: 0.02}
      search: {generations: 150, population: 48, seeds: 1, sigma: 0.08, confirm_seeds: 24, margin: 0}
    rough:
      tasks:
        ramp: {kind: ramp, seconds: 8, push: 0.08, missed: 0.1, varied: 0.03}
      search: {generations: 110, population: 48, seeds: 2, races: true, sigma: 0.04, confirm_seeds: 60, margin: 0}
      keeps_speed: 0.88
    # A wary gait of short, wide steps for low speeds.
    agile:
      relative: true
      speeds: [0.33, 0.9]
      tuned_speeds: [0.33]
      start: {period: 0.18, com_height: 0.98, half_width: 0.1, pivot_inset: 0, pivot_ahead: 0,
              stride_share: 0.7, crouch: 0.09, lean: -0.05, bounce_sine: 0, bounce_cosine: 0,
              push_off: -0.01, heel_strike: 0.14, toe_off: 0, arm_swing: 1.6, lift: 0.1,
              lift_peak: 0.32, lift_forward: -0.07, lift_pitch: -0.35, landing_height: 0,
              leaving_speed: 0.1, landing_speed: 1.1, capture_x: 1.2, capture_y: 1.2, trust_x: 0.4,
              trust_y: 0.4, trust_vx: 0.03, trust_vy: 0.06, probe_height: 0.14,
              hip_pitch_gain: 0.25, hip_pitch_damping: 0.07, hip_roll_gain: -0.4,
              hip_roll_damping: 0.06, hip_yaw_gain: -0.5, ankle_pitch_gain: 0.7,
              ankle_roll_gain: 0.8, ankle_speed_gain: 0.48, level_pitch: 0.2, level_roll: 0.95,
              level_yaw: 0.75, hip_stiffness: 470, hip_damping: 15, yaw_damping: 4,
              knee_stiffness: 300, knee_damping: 8, ankle_stiffness: 230, ankle_damping: 2,
              hip_support: 0.8, knee_support: 0.8}
      tasks:
        commands: {kind: commands, speed: 0.4, seconds: 8, interval: 1.6, extremes: 0.4,
                   push: 0.15, missed: 0.05, varied: 0.02}
      search: {generations: 30, population: 24, seeds: 6, races: true, sigma: 0.025, confirm_seeds: 100}
    # The fast stride again, now from standing to standing.
    sprint:
      relative: true
      tuned_speeds: [0.9]
      tasks:
        sprint: {kind: sprint, seconds: 6, stop_seconds: 2.5, push: 0.1, missed: 0.08, varied: 0.03}
      search: {generations: 70, population: 40, seeds: 2, races: true, sigma: 0.03, confirm_seeds: 60}
    # Each limit rises while the robot stays up at it, as far as play has a use for.
    reflexes:
      relative: true
      learn:
        up_to: &limits {forward: 2.95, backward: 0.97, sideways: 0.58, turn: 2.2, acceleration: 1.5, braking: 2.2}
        falls: 8
      tasks: &play
        sprint: {kind: sprint, seconds: 4.5, stop_seconds: 2.5, weight: 4,
                 push: 0.1, missed: 0.09, varied: 0.03}
        # Only a long run shows where the integrator on speed drifts to.
        cruise: {kind: sprint, seconds: 16, slowest: 0.35, extremes: 0.6, weight: 4,
                 push: 0.12, missed: 0.09, varied: 0.03}
        commands: {kind: commands, seconds: 10, stand_share: 0.15, extremes: 0.25, weight: 7,
                   push: 0.17, missed: 0.09, varied: 0.03}
        # As near the ball, where commands are slow, and often at a limit.
        steering: {kind: commands, speed: 0.5, seconds: 7.5, interval: 2.5, stand_share: 0.05,
                   stop_seconds: 1.5, extremes: 0.6, weight: 9, push: 0.25, missed: 0.09, varied: 0.03}
      search: {generations: 650, population: 24, confirm_seeds: 16}
    # Smaller steps settle the reflexes, and a stray fall no longer holds a limit down.
    polish:
      relative: true
      learn: {up_to: *limits, falls: 20, noise: 0.25, stride: 0.008}
      tasks: *play
      search: {generations: 300, population: 24, confirm_seeds: 24, margin: 0, seed: 100}

# A wide search finds a motion, and a narrow one on more seeds makes it reliable.
tune_skills:
  rounds:
    find_front: {skill: get_up_front, search: {generations: 45, population: 24, seeds: 1, sigma: 0.07}}
    find_back: {skill: get_up_back, search: {generations: 45, population: 24, seeds: 1, sigma: 0.07}}
    sure_front:
      skill: get_up_front
      search: {generations: 40, population: 20, seeds: 4, races: true, sigma: 0.025, confirm_seeds: 60}
    sure_back:
      skill: get_up_back
      search: {generations: 25, population: 20, seeds: 4, races: true, sigma: 0.02, confirm_seeds: 60}
    roll: {skill: roll, search: {generations: 12, population: 12, sigma: 0.08, confirm_seeds: 20}}
    steering:
      skill: steering
      start: {braking: 0.87, lag: 0.23, turn_gain: 3.33, run_up: 0.96, shortest_run_up: 0.82,
              turn_radius: 0.37, turn_speed: 0.94, line_distance: 0.24, side_share: 0.4,
              square_up: 0.58, corridor: 0.7, period_range: 0.24, least_pace: 0.71}
      search: {generations: 7, population: 12, seeds: 4, races: true, sigma: 0.06, confirm_seeds: 24}
    find_long:
      skill: long
      start: {lead: 1.2, beside: 0.15, stride_period: 0.97, stride_gain: 0.87, kick_period: 1.2,
              recovery_period: 1.31, com_lift: 0.01, wind_time: 0.14, wind_back: 0.56,
              wind_up: -0.07, wind_pitch: -0.02, wind_speed: 0.12, contact_time: 0.64,
              contact_ahead: 0.04, contact_up: 0.05, contact_pitch: 0.24, toe_speed: 8.5,
              toe_rise: -0.13, follow_time: 0.49, follow_ahead: 0.44, follow_up: 0.09,
              release_time: 0.58, foot_aside: 0, aside_gain: 0.33, foot_slant: 0.03,
              foot_yaw: -0.11, follow_tilt: 0.55, follow_twist: 0.59, foresight: 0.01,
              stiffness: 0.74, damping: 0.11, stride.half_width: 0.03, stride.stride_share: 0.19,
              stride.lift: -0.12, stride.crouch: -0.02, stride.lean: -0.26, kick.half_width: -0.24,
              kick.stride_share: -0.25, kick.pivot_ahead: 0.31, kick.pivot_inset: -0.03,
              kick.toe_off: 0.08, kick.hip_pitch_gain: -0.34, kick.hip_roll_gain: -0.28,
              kick.hip_yaw_gain: -0.03, kick.arm_swing: 0.18, kick.trust_vx: -0.06, kick.lean: 0.35,
              recovery.half_width: -0.43, recovery.stride_share: 0.2, recovery.trust_vx: -0.06,
              recovery.trust_vy: -0.39}
      search: {generations: 35, population: 24, sigma: 0.035, confirm_seeds: 30}
    sure_long:
      skill: long
      search: {generations: 70, population: 20, seeds: 6, races: true, sigma: 0.02, confirm_seeds: 80, margin: 0}
    pass:
      skill: pass
      start: {lead: 0.93, beside: 0.1, stride_period: 0.95, stride_gain: 0.64, kick_period: 1.4,
              recovery_period: 1.18, com_lift: 0.04, wind_time: 0.17, wind_up: -0.07,
              wind_pitch: -0.18, contact_time: 0.6, contact_ahead: 0.14, contact_up: 0.06,
              contact_pitch: -0.07, toe_speed: 5.4, toe_rise: -0.14, follow_time: 0.6,
              follow_up: 0.08, foot_aside: 0.02, foot_slant: -0.13, foot_yaw: -0.1,
              follow_tilt: 0.53, follow_twist: 0.56, foresight: 0.01, stiffness: 0.62,
              damping: 0.96, power_curve: 0.07, stride.stride_share: 0.12, stride.lift: -0.12,
              stride.crouch: 0.1, stride.lean: -0.19, kick.half_width: -0.25,
              kick.stride_share: -0.07, kick.pivot_ahead: -0.07, kick.pivot_inset: -0.15,
              kick.hip_pitch_gain: -0.24, kick.arm_swing: 0.36, kick.lean: 0.12,
              recovery.half_width: -0.28, recovery.trust_vx: -0.13, recovery.trust_vy: -0.4,
              "gentle:toe_speed": 1.8, "gentle:wind_back": 0.31, "gentle:contact_ahead": -0.05,
              "gentle:follow_ahead": 0.09, "gentle:contact_time": 0.68, "gentle:contact_up": -0.03,
              "gentle:foot_yaw": 0.06}
      search: {generations: 55, population: 20, seeds: 4, races: true, sigma: 0.025, confirm_seeds: 40, margin: 0}
    find_kick: {skill: front, search: {generations: 40, population: 20, sigma: 0.035, confirm_seeds: 24}}
    sure_kick:
      skill: front
      search: {generations: 20, population: 20, seeds: 4, races: true, sigma: 0.02, confirm_seeds: 40}
    side: {skill: side, search: {generations: 40, population: 20, sigma: 0.035, confirm_seeds: 24}}

# A whole player, by its own sight, with balls that lie still and balls that roll.
drills:
  rounds:
    quick_kick:
      skill: quick_kick
      search: {generations: 36, population: 16, seeds: 4, races: true, sigma: 0.09, confirm_seeds: 60}
    dribble:
      skill: dribble
      search: {generations: 24, population: 16, seeds: 4, races: true, sigma: 0.16, confirm_seeds: 50}

# Against a stand-in for another robot, and against shots.
opposed:
  rounds:
    path:
      skill: path
      search: {generations: 10, population: 8, seeds: 16, races: true, sigma: 0.2, confirm_seeds: 120, margin: 2}
    block:
      skill: block
      search: {generations: 12, population: 10, seeds: 16, races: true, sigma: 0.15, confirm_seeds: 150, margin: 2}

# The NAO is tuned on the real SimSpark, which is 25 times slower than the search's physics.
instead:
  simspark-nao:
    tune:
      bounds: {heel_strike: [-0.3, 0.8], stride_share: [0.6, 1.6], speed_gain: [0.005, 1.0],
               push_off: [-0.06, 0.04], lean: [-0.3, 0.4], lift_pitch: [-0.9, 0.6]}
      rounds:
        agile:
          limits: {forward: 0.7, backward: 0.55, sideways: 0.4, turn: 2.2, agile_speed: 0.7,
                   blend: 0.5, side_acceleration: 1.5, turn_acceleration: 7}
          speeds: [0.6]
          bounds: {acceleration: [1.4, 1.4], braking: [1.3, 1.3]}
          start: {period: 0.1, com_height: 0.27, half_width: 0.05, pivot_inset: 0.0057,
                  pivot_ahead: 0.017, stride_share: 0.93, acceleration: 1.2, braking: 0.65,
                  splay: 1.2, curve_lead: 0.28, crouch: 0.074, lean: 0.075, bounce_sine: -0.0062,
                  bounce_cosine: 0.0007, push_off: -0.0091, heel_strike: 0.0005, toe_off: -0.017,
                  arm_swing: 1.9, lift: 0.016, lift_peak: 0.48, lift_forward: 0.0009,
                  lift_pitch: -0.064, landing_height: -0.0002, leaving_speed: 0.083,
                  landing_speed: -0.85, capture_x: 0.92, capture_y: 1.2, trust_x: 0.025,
                  trust_y: 0.18, trust_vx: 0.0087, trust_vy: 0.016, probe_height: 0.024,
                  hip_pitch_gain: 0.72, hip_pitch_damping: -0.013, hip_roll_gain: 0.43,
                  hip_roll_damping: 0.017, hip_yaw_gain: 0.36, ankle_pitch_gain: -0.2,
                  ankle_roll_gain: 0.061, ankle_speed_gain: -0.0003, level_pitch: 0.47,
                  level_roll: 0.41, level_yaw: 0.43, speed_gain: 0.35, side_gain: 0}
          tasks:
            commands: {kind: commands, seconds: 6, interval: 1.0, stand_share: 0.05, extremes: 0.4}
          search: {generations: 80, population: 16, seeds: 2, races: true, sigma: 0.03, confirm_seeds: 24, margin: 0}
        # The rest only set the faster gaits, which a search of minutes on SimSpark does not better.
        # Steps of exactly six cycles are all alike, which takes a third off the rocking.
        changing:
          limits: {forward: 1.24, backward: 0.55, sideways: 0.4, turn: 2.2, agile_speed: 0.5,
                   fast_share: 0.08, blend: 0.5, side_acceleration: 1.5, turn_acceleration: 6}
          speeds: [0.3, 0.6, 0.95, 1.15]
          tuned_speeds: [0.95]
          start: {period: 0.1199, com_height: 0.484, half_width: 0.0522, pivot_inset: 0.00373,
                  pivot_ahead: 0.0416, stride_share: 0.91, acceleration: 0.981, braking: 0.7,
                  splay: 1.45, curve_lead: 0.196, crouch: 0.0355, lean: 0.0146, bounce_sine: -0.00266,
                  bounce_cosine: -0.00439, push_off: -0.0349, heel_strike: 0.292, toe_off: 0.278,
                  arm_swing: 5.48, lift: 0.0197, lift_peak: 0.543, lift_forward: 0.0559,
                  lift_pitch: -0.303, landing_height: 0.00613, leaving_speed: -0.471,
                  landing_speed: -0.379, capture_x: 0.783, capture_y: 0.73, trust_x: 0.0118,
                  trust_y: 0.269, trust_vx: 0.213, trust_vy: 0.0515, probe_height: 0.0835,
                  hip_pitch_gain: 0.7, hip_pitch_damping: -0.00238, hip_roll_gain: -0.336,
                  hip_roll_damping: 0.0187, hip_yaw_gain: 0.363, ankle_pitch_gain: 0.796,
                  ankle_roll_gain: 0.219, ankle_speed_gain: -0.0941, level_pitch: 0.801,
                  level_roll: 0.277, level_yaw: 0.0535, speed_gain: 0.0263, side_gain: 0.134,
                  cycle_lock: 1}
          tasks: &standing {stand: {kind: sprint, speed: 0.1, seconds: 1}}
          search: &none {generations: 0, confirm_seeds: 2}
        running:
          tuned_speeds: [1.15]
          start: {period: 0.1199, com_height: 0.425, half_width: 0.0579, pivot_inset: 0.00579,
                  pivot_ahead: 0.0306, stride_share: 0.9, acceleration: 0.887, braking: 0.6,
                  splay: 1.29, curve_lead: 0.376, crouch: 0.0454, lean: -0.0195, bounce_sine: 0.0028,
                  bounce_cosine: -0.00772, push_off: -0.0355, heel_strike: 0.414, toe_off: 0.323,
                  arm_swing: 5.02, lift: 0.0199, lift_peak: 0.487, lift_forward: 0.0414,
                  lift_pitch: -0.443, landing_height: 0.00318, leaving_speed: -0.539,
                  landing_speed: -0.552, capture_x: 0.901, capture_y: 0.723, trust_x: 0.0116,
                  trust_y: 0.303, trust_vx: 0.157, trust_vy: 0.0088, probe_height: 0.0761,
                  hip_pitch_gain: 0.858, hip_pitch_damping: -0.00284, hip_roll_gain: -0.431,
                  hip_roll_damping: 0.0239, hip_yaw_gain: 0.32, ankle_pitch_gain: 0.809,
                  ankle_roll_gain: 0.478, ankle_speed_gain: -0.104, level_pitch: 0.537,
                  level_roll: 0.0727, level_yaw: -0.154, speed_gain: 0.00982, side_gain: 0.158,
                  cycle_lock: 1}
          tasks: *standing
          search: *none
        joining:
          tuned_speeds: [0.6]
          start: {period: 0.101, com_height: 0.269, half_width: 0.0498, pivot_inset: 0.00569,
                  pivot_ahead: 0.0174, stride_share: 0.926, acceleration: 1.2, braking: 0.65,
                  splay: 1.17, curve_lead: 0.28, crouch: 0.0742, lean: 0.0746, bounce_sine: -0.00619,
                  bounce_cosine: 0.00073, push_off: -0.00912, heel_strike: 0.00054, toe_off: -0.0168,
                  arm_swing: 1.94, lift: 0.0159, lift_peak: 0.48, lift_forward: 0.00089,
                  lift_pitch: -0.0635, landing_height: -0.00017, leaving_speed: 0.0828,
                  landing_speed: -0.846, capture_x: 0.917, capture_y: 1.25, trust_x: 0.0246,
                  trust_y: 0.178, trust_vx: 0.00871, trust_vy: 0.016, probe_height: 0.0238,
                  hip_pitch_gain: 0.722, hip_pitch_damping: -0.0127, hip_roll_gain: 0.435,
                  hip_roll_damping: 0.0174, hip_yaw_gain: 0.361, ankle_pitch_gain: -0.199,
                  ankle_roll_gain: 0.0613, ankle_speed_gain: -0.00025, level_pitch: 0.467,
                  level_roll: 0.409, level_yaw: 0.43, speed_gain: 0.349, side_gain: 0}
          tasks: *standing
          search: *none
    tune_skills:
      rounds:
        # A search of minutes does not find this kick from the sketch, so it starts near one.
        long:
          skill: long
          start: {lead: 0.718, beside: 0.1148, kick_period: 2.2562, recovery_period: 1.4675,
                  wind_time: 0.5219, contact_time: 0.2654, contact_ahead: 0.0527,
                  contact_up: 0.1988, contact_pitch: 0.4324, follow_time: 0.471,
                  release_time: 0.4012, foot_aside: -0.0189, aside_gain: -0.0763, foot_yaw: 0.206,
                  stride.crouch: -0.16, kick.half_width: 0.0559, kick.stride_share: -0.006,
                  kick.pivot_ahead: -0.0029, kick.pivot_inset: -0.0746, kick.lean: -0.3161,
                  recovery.half_width: -0.0232, recovery.trust_vy: -0.0731, whip.1: -6.72,
                  whip.2: 0.65, whip.3: 5.818, whip.4: 7.129, whip.5: 7.203, whip.6: -1.0,
                  thrust.wind_up.3: 0.018, thrust.wind_up.5: 0.179, thrust.speeds.1: 3.24,
                  thrust.speeds.3: -3.715, thrust.speeds.4: -1.333, thrust.speeds.5: -4.992,
                  bearing: 0.33}
          bounds: {lead: [0.66, 0.76], beside: [0.09, 0.16], foot_aside: [-0.035, 0.015],
                   aside_gain: [-0.3, 0.3], kick_period: [2.05, 2.4], wind_time: [0.48, 0.6],
                   contact_time: [0.2, 0.32], contact_ahead: [0.01, 0.08], contact_up: [0.17, 0.22],
                   contact_pitch: [0.3, 0.6], recovery_period: [1.0, 1.5], follow_time: [0.3, 0.7],
                   release_time: [0.35, 0.8], kick.pivot_ahead: [-0.25, 0.15],
                   kick.pivot_inset: [-0.2, 0.15], kick.half_width: [-0.2, 0.2],
                   kick.lean: [-0.4, -0.2], recovery.half_width: [-0.2, 0.3],
                   recovery.trust_vy: [-0.25, 0.25], bearing: [0.25, 0.42]}
          search: {generations: 8, population: 12, seeds: 8, races: true, sigma: 0.05, confirm_seeds: 80, seed: 2}
        front: {skill: get_up_front, search: {generations: 12, population: 10, sigma: 0.025, confirm_seeds: 20}}
        back: {skill: get_up_back, search: {generations: 12, population: 10, sigma: 0.025, confirm_seeds: 20}}
    drills:
      rounds:
        quick_kick:
          skill: quick_kick
          bounds: {braking: [0.4, 0.65], near: [0.4, 0.8], clearance: [0.22, 0.35],
                   line_distance: [0.11, 0.25], square_up: [0.12, 0.4], side_share: [0.5, 1.0],
                   corridor: [0.25, 0.6], across: [0.018, 0.045]}
          search: {generations: 10, population: 10, seeds: 6, races: true, sigma: 0.2, confirm_seeds: 50}
        dribble:
          skill: dribble
          start: {beside: 0.0628, clearance: 0.5467, lead: 0.8563, face_ball: 0.777,
                  face_aim: 0.8815, pace: 0.7568, turn_pace: 0.929, slow_angle: 0.607,
                  braking: 0.5512, lag: 0.3334}
          bounds: {beside: [0, 0.12], clearance: [0.5, 1.1], lead: [0.4, 1.3], face_ball: [0.3, 1.2],
                   face_aim: [0, 0.9], pace: [0.45, 1], turn_pace: [0.8, 1.6], slow_angle: [0.4, 1.6],
                   braking: [0.3, 1.2], lag: [0, 0.4]}
          search: {generations: 6, population: 10, seeds: 4, races: true, sigma: 0.08, confirm_seeds: 30}
    opposed:
      rounds:
        path:
          skill: path
          search: {generations: 7, population: 8, seeds: 10, races: true, sigma: 0.2, confirm_seeds: 70, margin: 2}
        block:
          skill: block
          search: {generations: 5, population: 8, seeds: 10, races: true, sigma: 0.15, confirm_seeds: 60, margin: 2}
