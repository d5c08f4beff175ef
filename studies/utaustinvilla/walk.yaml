# UT Austin Villa's base release on SimSpark, scored by its own walkForwardAgent: the metres that
# it walks in 10 s. Copy this file into the agent's root, beside agentspark.
name: utaustinvilla-walk
file: paramfiles/defaultParams_t0.txt
parameters:
  utwalk_max_step_size_x: [90, 150]
  utwalk_walk_height: [152, 168]
  utwalk_step_height: [90, 140]
  utwalk_fraction_still: [0.3, 0.42]
  utwalk_fraction_moving: [0.66, 0.8]
  utwalk_pid_step_size_x: [0.015, 0.08]
  utwalk_fwd_offset_factor: [1.1, 1.5]
command: [./agentspark, --unum, 2, --type, 0,
          --paramsfile, paramfiles/defaultParams.txt, --paramsfile, "{params}",
          --experimentout, "{result}", --optimize, walkForwardAgent,
          "--host={host}", --port, "{port}", --mport, "{monitor_port}"]
server:
  name: simspark
  # The evaluation checks its own beam against the truth, and scores -100 without these.
  ground_truth: true
  variables: {BeamNoiseXY: 0, BeamNoiseAngle: 0}
  monitor_step: 0.2
goal: maximise
timeout: 180
search: {generations: 6, population: 8, seeds: 1, sigma: 0.25, confirm_seeds: 4}
