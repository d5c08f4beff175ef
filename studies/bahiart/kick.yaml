# The keyframe kick of the BahiaRT fork o-1717986918/My3DProject on rcsssmj, scored by pitchfit.
# Copy this file into the agent's root, beside run_player.py. `python3` must be the agent's own.
name: bahiart-kick
folder: .
file: mujococodebase/skills/keyframe/kick/kick_right.yaml
parameters:
  kp: [25, 300]
  kd: [0.3, 3]
  keyframes.0.delta: [0.06, 0.36]
  keyframes.1.delta: [0.06, 0.3]
  keyframes.[01].*.Left_Hip_Pitch: {within: 25}
  keyframes.[01].*.Left_Ankle_Pitch: {bounds: [-30, 20]}
  keyframes.[01].*.Right_Hip_Pitch: {within: 45}
  keyframes.[01].*.Right_Hip_Roll: {within: 20}
  keyframes.[01].*.Right_Ankle_Pitch: {within: 30}
  # The file's knees are negative, and the T1's bend only the other way.
  keyframes.[01].*.Left_Knee_Pitch: {bounds: [0, 40], start: 0}
  keyframes.0.*.Right_Knee_Pitch: {bounds: [0, 120], start: 70}
  keyframes.1.*.Right_Knee_Pitch: {bounds: [0, 60], start: 5}
command: [python3, run_player.py, -n, 7, -t, Tuning, --host, "{host}", --port, "{port}", -f, my_field]
server: {name: rcsssmj, field: fifa7vs7}
# Its number 7 takes the kick-off from here, and kicks at no other time.
scene: {task: kick, robot: [-0.3, 0, 0], seconds: 2.5}
timeout: 60
search: {generations: 30, population: 12, seeds: 1, sigma: 0.2, confirm_seeds: 20}
