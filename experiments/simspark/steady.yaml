# Fewer falls, from a walk that is already fast:
#   pitchfit tune simspark-nao --settings experiments/simspark/steady.yaml
tune:
  bounds:
    acceleration: [0.7, 1.8]
    braking: [0.7, 1.8]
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
      tuned_speeds: [0.95, 1.15]
      tasks:
        sprint: {kind: sprint, seconds: 7, stop_seconds: 1.8, at_least: 1.24, weight: 2}
        commands: {kind: commands, seconds: 6, interval: 1.5, slowest: 0.4, stand_share: 0.05}
      search: {generations: 120, population: 16, seeds: 1, sigma: 0.03, confirm_seeds: 16, margin: 0}
