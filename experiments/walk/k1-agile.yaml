# The last step of the K1's long tuning, from the result of k1.yaml:
#   pitchfit tune k1.json --settings experiments/walk/k1-agile.yaml --out models/rcsssmj-k1/tuned_walk.json
tune:
  # Set by comparing a few values, after which 70 generations found nothing better. The search buys
  # a quick response with rare falls, and a sideways trim sets the robot weaving.
  bounds: {acceleration: [1.3, 1.3], speed_gain: [0.9, 0.9], side_gain: [-0.9, -0.9]}
  rounds:
    agile:
      tasks:
        commands: {kind: commands, seconds: 30}
      search: {generations: 0, confirm_seeds: 10}
