# The second step of the K1's long tuning, from the result of k1.yaml:
#   pitchfit tune k1.json --settings experiments/walk/k1-agile.yaml --out k1-agile.json
tune:
  # Set by comparing a few values. The search buys a quick response with rare falls, a strong
  # sideways trim sets the robot weaving, and so do steps of seven and eight cycles by turns.
  bounds:
    acceleration: [1.3, 1.3]
    speed_gain: [0.9, 0.9]
    side_gain: [-0.7, -0.7]
    cycle_lock: [1, 1]
  rounds:
    agile:
      tasks:
        commands: {kind: commands, seconds: 30}
      search: {generations: 0, confirm_seeds: 2}
