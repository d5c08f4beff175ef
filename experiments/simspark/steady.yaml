# The second part of the NAO's long tuning: fewer falls, from a walk that is already fast.
tune:
  bounds:
    # Steps of exactly six cycles are all alike, which takes a third off the torso's rocking.
    period: [0.1199, 0.1199]
    cycle_lock: [1, 1]
    acceleration: [0.8, 1.8]
    braking: [0.8, 1.8]
    heel_strike: [-0.2, 0.8]
    stride_share: [0.6, 1.6]
    speed_gain: [0.005, 0.5]
    push_off: [-0.06, 0.04]
    lean: [-0.3, 0.4]
    lift_pitch: [-0.9, 0.6]
  rounds:
    running:
      limits:
        {forward: 1.3, backward: 0.4, sideways: 0.25, turn: 1.5, agile_speed: 0.5, fast_share: 0.12}
      tuned_speeds: [1.15]
      tasks:
        sprint: {kind: sprint, seconds: 6.5, at_least: 1.21}
      search: {generations: 90, population: 16, seeds: 1, sigma: 0.035, confirm_seeds: 12, margin: 0}
    changing:
      limits:
        {forward: 1.26, backward: 0.4, sideways: 0.25, turn: 1.5, agile_speed: 0.5, fast_share: 0.12}
      tuned_speeds: [0.95]
      tasks:
        sprint: {kind: sprint, seconds: 2, stop_seconds: 1.6}
        commands: {kind: commands, seconds: 6, interval: 1.2, slowest: 0.3, stand_share: 0, weight: 2}
      search: {generations: 60, population: 16, seeds: 1, sigma: 0.035, confirm_seeds: 24, margin: 0}
