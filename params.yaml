# docs/pipeline.md describes every section. Units are SI, but for the hexapod's `config`.

# A profile's logs are in data/raw/<profile>/. Its `ingest` and `ball` override the shared sections.
profiles:
  simspark-nao:
    ingest: {}
    ball: {}
    held_out: [ball_b*]
    gates:
      ball_error_ratio: {max: 0.8}
      ball_error_rest_from_launch: {max: 0.1}
      gait_pendulum_ratio: {max: 1.0}
      nao_joint_agreement: {min: 0.8}
      nao_top_speed: {min: 1.15}
      nao_forward_error: {max: 0.35}
      nao_turn_error: {max: 0.35}
      nao_kick_distance: {min: 3.5}
      nao_sprint_falls: {max: 0.5}
      nao_get_ups: {min: 0.7}
      nao_dribble_seconds: {max: 13}
      nao_quick_kick_seconds: {max: 12}
      nao_clean_restarts: {min: 0.5}
      nao_clean_paths: {min: 0.5}
      nao_blocks: {min: 0.75}
  rcsssmj-t1:
    ingest: {}
    ball: {}
    held_out: [ball_b*]
    gates:
      ball_error_ratio: {max: 0.8}
      ball_error_rest_from_launch: {max: 0.1}
      gait_pendulum_ratio: {max: 1.0}
      walk_top_speed: {min: 2.8, only_stock: true}
      walk_speed_by_5_s: {min: 2.8, only_stock: true}
      walk_sprint_falls: {max: 0}
      walk_command_falls: {max: 0, only_stock: true}
      walk_tracking_falls: {max: 0}
      walk_push_falls: {max: 1, only_stock: true}
      walk_tracking_error: {max: 0.1, only_stock: true}
      walk_standing_speed: {max: 0.03, only_stock: true}
      # So few trials can only tell a broken skill from a working one.
      play_long_kick: {min: 10, only_stock: true}
      play_up_in_time: {min: 0.5, only_stock: true}
      play_dribble_seconds: {max: 13, only_stock: true}
      play_quick_kick_seconds: {max: 12, only_stock: true}
      play_clean_restarts: {min: 0.5, only_stock: true}
      play_clean_paths: {min: 0.5, only_stock: true}
      play_blocks: {min: 0.5, only_stock: true}
  # The server and its ball are the T1's, and so are the logs.
  rcsssmj-k1:
    ingest: {}
    ball: {}
    held_out: [ball_b*]
    gates:
      ball_error_ratio: {max: 0.8}
      ball_error_rest_from_launch: {max: 0.1}
      walk_top_speed: {min: 1.8, only_stock: true}
      walk_speed_by_5_s: {min: 1.8, only_stock: true}
      walk_sprint_falls: {max: 0}
      walk_command_falls: {max: 0, only_stock: true}
      walk_tracking_falls: {max: 0}
      walk_push_falls: {max: 1, only_stock: true}
      walk_tracking_error: {max: 0.1, only_stock: true}
      walk_standing_speed: {max: 0.03, only_stock: true}
      play_long_kick: {min: 5, only_stock: true}
      play_up_in_time: {min: 0.5, only_stock: true}
      play_dribble_seconds: {max: 13, only_stock: true}
      play_quick_kick_seconds: {max: 12, only_stock: true}
      play_clean_restarts: {min: 0.5, only_stock: true}
      play_clean_paths: {min: 0.5, only_stock: true}
  usarsim:
    ingest: {}
    ball: {models: [paper, slide_roll]}
    held_out: []
    gates:
      ball_error_rest: {max: 0.03}
      usarsim_drag_error: {max: 0.05}
      usarsim_kick_speed_error: {max: 0.05}
      usarsim_taken_rolling: {max: 0}
      usarsim_mean_wait: {max: 1.0}

profiles_without_logs:
  hexapod:
    gates:
      hexapod_tripod_share: {min: 0.9}
      hexapod_default_speed: {min: 0.02}
      hexapod_speed_ratio: {min: 5}
      hexapod_drift: {max: 10}
      hexapod_power: {max: 100}
      hexapod_drive_period_error: {max: 0.02}
      hexapod_drive_threshold_error: {max: 0.02}
      hexapod_swing_drive_amp_error: {max: 0.1}
      hexapod_lift_drive_amp_error: {max: 0.1}
      hexapod_held_out_misfit: {max: 2}

# The profiles that each further group of stages runs for.
parts:
  walk: [rcsssmj-t1, rcsssmj-k1]
  play: [rcsssmj-t1, rcsssmj-k1]
  simspark: [simspark-nao]
  stand_in: [usarsim]
  usarsim: [usarsim]
  hexapod: [hexapod]
  study: []

ingest: {}

ball:
  models: [paper, slide_roll, stepped, pyramid]
  folds: 2
  seed: 0
  min_frames: 5
  min_travel: 0.1
  robot_reach: 0.75
  pool: false

# For a profile whose held_out is empty.
hold_out:
  share: 0.3
  seed: 0

gait:
  min_duration: 2.0
  smoothing: 1.5
  shortest_step: 0.04
  folds: 5

# A brief refinement of the committed walks. The long tuning is in recipe/.
tune:
  adapt_minutes: 9
  bounds:
    period: [0.14, 0.34]
    crouch: [0.015, 0.21]
    acceleration: [0.5, 2.5]
  rounds:
    refine:
      tasks:
        sprint: {kind: sprint, seconds: 12, stop_seconds: 4, push: 0.03}
        commands: {kind: commands, seconds: 14, stop_seconds: 2}
        pushes: {kind: sprint, speed: 1.3, seconds: 15, push: 0.2}
      search: {generations: 1, population: 4, seeds: 2, sigma: 0.005, confirm_seeds: 4, margin: 3}

calibrate_walk:
  forward: [0.15, 0.5, 1.0]
  backward: [1.0]
  sideways: [0.4, 1.0, -0.4, -1.0]
  turn: [1.0, -1.0]
  hold_seconds: 3.0

validate_walk:
  sprints: 1
  command_runs: 1
  tracking_runs: 1
  push_runs: 2
  servers: 1
  seed: 0

# A brief refinement of the committed skills. The long tuning is in recipe/.
tune_skills:
  adapt_minutes: 4
  rounds:
    long:
      skill: long
      search: {generations: 1, population: 4, seeds: 2, sigma: 0.005, confirm_seeds: 4, margin: 3}

calibrate_kicks:
  approaches: 12
  powers: 3

# Any key given here replaces its default.
tactics: {backing_up: 26}

validate_play:
  long_kicks: 1
  passes: []
  timed_kicks: 0
  get_ups: 2
  solos: 1
  drills: 4
  blocks: 6
  seed: 0

simspark:
  agent_log: data/joints/simspark-nao/walk_ut.agent.log.xz
  runs: {sprints: 6, command_runs: 2, kicks: 4, get_ups: 4, solos: 1, drills: 4, blocks: 8, seed: 0}
  tactics: {}

usarsim:
  ini: data/USARBot.ini
  units_per_metre: 250
  z_down: true
  stand_in: {drag: 0.7, kick_speeds: [0.7, 1.3, 2.1]}
  kicks: 15
  seed: 0
  timers: {rest_distance: 0.01, shortest_wait: 0.5, whole_numbers: false}

hexapod:
  config:
    rotation_joint_stiffness: 1.0
    drive_period: 2.0
    lift_drive_amp: 6000
    swing_drive_amp: 2000
    drive_threshold: 0.5
    body_angle_limit: 10
    leg_angle_limit: 15
    head_mass: 0.5
    midl_mass: 0.5
    tail_mass: 0.5
    leg_mass: 0.1
    foot_damping: 0.01
    foot_mass: 0.05
    run_time: 1000
    z_motion_limit: 10
    linear_joint_stiffness: 1.0
    articulation_type: yawOnly
  geometry:
    segment_spacing: 0.45
    end_hip_offset: 0.08
    middle_hip_offset: 0.25
    leg_length: 0.15
    foot_drop: 0.07
  floor: {friction: 1.0, contact_time: 0.02}
  logs:
    hidden: {drive_period: 1.3, drive_threshold: 0.4, swing_drive_amp: 2600, lift_drive_amp: 5000}
    seconds: 6.0
    rate: 250
    noise_metres: 0.001
    noise_radians: 0.005
  task:
    bounds:
      drive_period: [0.15, 0.5]
      drive_threshold: [0.0, 0.8]
      swing_drive_amp: [4000, 20000]
      lift_drive_amp: [800, 3000]
    floors: {friction: [0.5, 1.2], contact_time: [0.005, 0.025]}
    max_power: 100
  search: {generations: 1, population: 4, seeds: 2, sigma: 0.02, confirm_seeds: 4, margin: 3}
  validation_floors: 4
  sweep: {parameter: drive_period, low: 0.4, high: 4.0, points: 7, seconds: 16}
