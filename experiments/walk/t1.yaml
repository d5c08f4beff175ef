# The long tuning of the T1:
#   pitchfit tune T1 --settings experiments/walk/t1.yaml --out models/rcsssmj-t1/tuned_walk.json
# The committed walk went through these rounds in separate runs, and this file has not been run
# from end to end. It will not give the same numbers: see docs/walk-tuning.md.
tune:
  bounds: {acceleration: [0.95, 2.0]}
  rounds:
    # Only this round's kind of task and its generations are on record; the rest is an estimate.
    speed:
      limits: {forward: 3.6}
      tasks:
        ramp: {kind: ramp, seconds: 10}
      search: {generations: 220, population: 20, seeds: 1, sigma: 0.1}
    sprint:
      limits: {forward: 2.65}
      tasks:
        sprint: {kind: sprint, seconds: 9, stop_seconds: 4, push: 0.1}
      search: {generations: 120, population: 20, seeds: 1, sigma: 0.04}
    agile:
      speeds: [1.0, 2.65]
      tuned_speeds: [1.0]
      tasks:
        commands: {kind: commands, speed: 1.3, seconds: 10, stop_seconds: 2.5, push: 0.15}
        pushes: {kind: sprint, speed: 1.3, seconds: 9, push: 0.27}
      search: {generations: 130, population: 20, seeds: 1, sigma: 0.05}
    fast:
      tuned_speeds: [2.65]
      tasks:
        sprint: {kind: sprint, seconds: 9, stop_seconds: 3, push: 0.12}
        commands: {kind: commands, seconds: 12, stand_share: 0.1, push: 0.08}
      search: {generations: 100, population: 20, seeds: 1, sigma: 0.035}
    # The rest set values and search no further. Here, 110 generations found nothing better.
    braking:
      limits: {forward: 2.6, fast_share: 0.1}
      speeds: [1.0, 1.3, 1.9, 2.6]
      tuned_speeds: [1.9, 2.6]
      start: {braking: 0.65}
      tasks:
        sprint: {kind: sprint, seconds: 6, stop_seconds: 2.5, push: 0.2}
        commands: {kind: commands, slowest: 1.4, seconds: 12, stand_share: 0.15, push: 0.18}
      search: {generations: 0, confirm_seeds: 20}
    gentle:
      limits: {forward: 2.6, sideways: 0.2, turn: 1.2, fast_share: 0.1}
      tuned_speeds: [1.0, 1.3]
      start: {braking: 0.8}
      tasks:
        commands: {kind: commands, seconds: 30}
      search: {generations: 0, confirm_seeds: 50}
    # Without these it rolls into a fast turn while braking, and the closing foot cannot catch it.
    curves:
      tuned_speeds: [1.0, 1.3]
      start: {trust_vy: 0.06, ankle_roll_gain: 0.8}
      tasks:
        commands: {kind: commands, seconds: 30}
      search: {generations: 0, confirm_seeds: 50}
