# The last step of the K1's long tuning, from the result of k1-agile.yaml:
#   pitchfit tune k1-agile.json --settings experiments/walk/k1-precise.yaml --out models/rcsssmj-k1/tuned_walk.json
tune:
  bounds:
    acceleration: [1.3, 1.3]
    braking: [0.5, 0.92]
    speed_gain: [0.9, 0.9]
    side_gain: [-0.9, 0.9]
  rounds:
    precise:
      tasks:
        side: {kind: sidestep, seconds: 4.5, weight: 4}
        pushes: {kind: sprint, speed: 1.3, seconds: 7, push: 0.36, push_interval: 1.2}
        commands: {kind: commands, seconds: 6, interval: 1.5, push: 0.2}
      search: {generations: 70, population: 16, seeds: 3, sigma: 0.025, confirm_seeds: 60}
    # That search drops the sideways trim, without which the robot slides out of curves.
    curves:
      start: {side_gain: 0.5}
      tasks:
        side: {kind: sidestep, seconds: 4.5, weight: 4}
        pushes: {kind: sprint, speed: 1.3, seconds: 7, push: 0.36, push_interval: 1.2}
        commands: {kind: commands, seconds: 6, interval: 3, push: 0.2}
      search: {generations: 36, population: 16, seeds: 3, sigma: 0.018, confirm_seeds: 60, seed: 1}
    # Neither of those holds top speed, at which their result falls in one long sprint in fifteen.
    sprints:
      tasks:
        side: {kind: sidestep, seconds: 4.5, weight: 3}
        sprint: {kind: sprint, seconds: 16, push: 0.2, push_interval: 1.2, at_least: 1.36, weight: 2}
        commands: {kind: commands, seconds: 6, interval: 3, push: 0.2}
      search: {generations: 40, population: 16, seeds: 3, sigma: 0.015, confirm_seeds: 100, seed: 2}
