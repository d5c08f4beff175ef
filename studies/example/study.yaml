# The example agent's kick on rcsssmj, scored by pitchfit: the metres that the ball goes.
file: kick.ini
parameters:
  "*.seconds": [0.04, 0.2]
  lift.right_*: {within: 30}
  strike.right_*: {within: 30}
command: ["{python}", agent.py, "{params}", "{port}"]
server: rcsssmj
scene: {task: kick, robot: [-0.3, 0.1, 0], seconds: 1}
timeout: 60
search: {generations: 12, population: 8, seeds: 1, sigma: 0.15}
