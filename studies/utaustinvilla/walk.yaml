# UT Austin Villa's base release on SimSpark, scored by its own walkForwardAgent: the metres that
# it walks in 10 s. Copy this file into the agent's root, beside agentspark.
name: utaustinvilla-walk
file: paramfiles/defaultParams_t0.txt
parameters:
  utwalk_max_step_size_x: {times: [0.7, 1.6]}
  utwalk_walk_height: {within: 20}
  utwalk_step_height: {within: 40%}
  utwalk_phase_length: [0.05, 0.1]
  utwalk_pid_step_size_x: [0.01, 0.05]
  utwalk_fwd_offset: {within: 10}
  utwalk_fwd_offset_factor: {within: 0.6}
  utwalk_swing_ankle_offset: {within: 0.15}
command: [./agentspark, --unum, 2, --type, 0,
          --paramsfile, paramfiles/defaultParams.txt, --paramsfile, "{params}",
          --experimentout, "{result}", --optimize, walkForwardAgent,
          "--host={host}", --port, "{port}", --mport, "{monitor_port}"]
server:
  name: simspark
  # The evaluation checks its own beam against the truth, and scores -100 without these.
  ground_truth: true
  variables: {BeamNoiseXY: 0, BeamNoiseAngle: 0}
goal: maximise
timeout: 180
search: {generations: 12, population: 8, seeds: 1, sigma: 0.15, confirm_seeds: 6}
