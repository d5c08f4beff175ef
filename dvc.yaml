# docs/pipeline.md describes the stages, and params.yaml says which profiles each runs for.
vars:
  # The project's own environment goes first, whether or not it is activated.
  - run: PATH="$DVC_ROOT/.venv/bin:$PATH" python -m pitchfit.pipeline

stages:
  code:
    desc: List the modules that each stage imports, since DVC does not follow imports.
    cmd: ${run}.code
    always_changed: true
    outs: [.code]

  record_usarsim:
    foreach: ${parts.stand_in}
    do:
      cmd: ${run}.usarsim.record_usarsim ${item}
      deps: [.code/record_usarsim.json]
      params: [usarsim]
      outs:
        - data/raw/${item}/stand_in_a.log
        - data/raw/${item}/stand_in_b.log

  ingest:
    foreach: ${profiles}
    do:
      cmd: ${run}.ingest ${key}
      deps:
        - .code/ingest.json
        - data/raw/${key}
      params:
        - ingest
        - profiles.${key}.ingest
      outs:
        - data/tables/${key}

  fit_ball:
    foreach: ${profiles}
    do:
      cmd: ${run}.fit_ball ${key}
      deps:
        - .code/fit_ball.json
        - data/tables/${key}
      params:
        - ball
        - hold_out
        - profiles.${key}.ball
        - profiles.${key}.held_out
      outs:
        - models/${key}/ball.json

  validate_ball:
    foreach: ${profiles}
    do:
      cmd: ${run}.validate_ball ${key}
      deps:
        - .code/validate_ball.json
        - data/tables/${key}
        - models/${key}/ball.json
      params:
        - ball
        - hold_out
        - profiles.${key}.ball
        - profiles.${key}.held_out
      outs:
        - reports/${key}/findings/ball.json
      metrics:
        - reports/${key}/ball.metrics.json: {cache: false}
      plots:
        - reports/${key}/ball_errors.csv:
            cache: false
            template: bar_horizontal
            x: mm
            y: model
            title: "${key}: mean miss of the ball's last position"
        - reports/${key}/ball_misses.csv:
            cache: false
            template: scatter
            x: travel
            y: mm
            x_label: travel, m
            title: "${key}: each held-out launch's miss"

  identify_gait:
    foreach: ${profiles}
    do:
      cmd: ${run}.identify_gait ${key}
      deps:
        - .code/identify_gait.json
        - data/tables/${key}
      params: [gait]
      outs:
        - models/${key}/gait.json
        - reports/${key}/findings/gait.json
      metrics:
        - reports/${key}/gait.metrics.json: {cache: false}

  analyse_teams:
    foreach: ${profiles}
    do:
      cmd: ${run}.analyse_teams ${key}
      deps:
        - .code/analyse_teams.json
        - data/tables/${key}
        - models/${key}/ball.json
      outs:
        - models/${key}/teams.json
        - models/${key}/events.csv
        - reports/${key}/findings/teams.json
      metrics:
        - reports/${key}/teams.metrics.json: {cache: false}

  identify_robot:
    foreach: ${parts.walk}
    do:
      cmd: ${run}.identify_robot ${item}
      deps:
        - .code/identify_robot.json
        - data/raw/${item}
        - models/${item}/tuned_walk.json
      outs:
        - models/${item}/robot.json
        - reports/${item}/findings/robot.json
      metrics:
        - reports/${item}/robot.metrics.json: {cache: false}

  tune_walk:
    foreach: ${parts.walk}
    do:
      cmd: ${run}.tune_walk ${item}
      deps:
        - .code/tune_walk.json
        - models/${item}/tuned_walk.json
        - models/${item}/robot.json
      params: [tune]
      outs:
        - models/${item}/refined_walk.json

  calibrate_walk:
    foreach: ${parts.walk}
    do:
      cmd: ${run}.calibrate_walk ${item}
      deps:
        - .code/calibrate_walk.json
        - models/${item}/refined_walk.json
      params: [calibrate_walk]
      outs:
        - models/${item}/walk.json

  validate_walk:
    foreach: ${parts.walk}
    do:
      cmd: ${run}.validate_walk ${item}
      deps:
        - .code/validate_walk.json
        - models/${item}/walk.json
      params: [validate_walk]
      outs:
        - reports/${item}/walk_report.json
        - reports/${item}/findings/walk.json
      metrics:
        - reports/${item}/walk.metrics.json: {cache: false}

  tune_skills:
    foreach: ${parts.play}
    do:
      cmd: ${run}.tune_skills ${item}
      deps:
        - .code/tune_skills.json
        - models/${item}/tuned_skills.json
        - models/${item}/walk.json
        - models/${item}/ball.json
      params: [tune_skills]
      outs:
        - models/${item}/refined_skills.json

  calibrate_kicks:
    foreach: ${parts.play}
    do:
      cmd: ${run}.calibrate_kicks ${item}
      deps:
        - .code/calibrate_kicks.json
        - models/${item}/refined_skills.json
        - models/${item}/walk.json
        - models/${item}/ball.json
      params: [calibrate_kicks, tactics]
      outs:
        - models/${item}/play.json

  validate_play:
    foreach: ${parts.play}
    do:
      cmd: ${run}.validate_play ${item}
      deps:
        - .code/validate_play.json
        - models/${item}/play.json
        - models/${item}/walk.json
        - models/${item}/ball.json
      params: [validate_play]
      outs:
        - reports/${item}/play_report.json
        - reports/${item}/findings/play.json
      metrics:
        - reports/${item}/play.metrics.json: {cache: false}

  confirm_nao:
    foreach: ${parts.simspark}
    do:
      cmd: ${run}.confirm_nao ${item}
      deps:
        - .code/confirm_nao.json
        - ${simspark.agent_log}
        - models/${item}/tuned_walk.json
        - models/${item}/tuned_skills.json
        - models/${item}/measured.json
        - models/${item}/ball.json
      params: [simspark]
      outs:
        - models/${item}/walk.json
        - models/${item}/play.json
        - reports/${item}/findings/nao.json
      metrics:
        - reports/${item}/nao.metrics.json: {cache: false}

  calibrate_usarsim:
    foreach: ${parts.usarsim}
    do:
      cmd: ${run}.usarsim.calibrate_usarsim ${item}
      deps:
        - .code/calibrate_usarsim.json
        - data/tables/${item}
        - ${usarsim.ini}
      params:
        - usarsim
        - ball
        - profiles.${item}.ball
      outs:
        - models/${item}/usarsim.json
        - models/${item}/calibrated.ini
        - reports/${item}/findings/usarsim.json
      metrics:
        - reports/${item}/usarsim.metrics.json: {cache: false}

  simulate_hexapod:
    foreach: ${parts.hexapod}
    do:
      cmd: ${run}.hexapod.simulate_hexapod ${item}
      deps: [.code/simulate_hexapod.json]
      params: [hexapod.config, hexapod.geometry, hexapod.logs]
      outs:
        - data/tables/${item}

  identify_hexapod:
    foreach: ${parts.hexapod}
    do:
      cmd: ${run}.hexapod.identify_hexapod ${item}
      deps:
        - .code/identify_hexapod.json
        - data/tables/${item}
      params: [hexapod.config, hexapod.geometry, hexapod.floor, hexapod.logs]
      outs:
        - models/${item}/identified.json
        - reports/${item}/findings/identification.json
      metrics:
        - reports/${item}/identification.metrics.json: {cache: false}

  tune_hexapod:
    foreach: ${parts.hexapod}
    do:
      cmd: ${run}.hexapod.tune_hexapod ${item}
      deps:
        - .code/tune_hexapod.json
        - models/${item}/tuned_hexapod.json
      params: [hexapod.config, hexapod.geometry, hexapod.task, hexapod.search]
      outs:
        - models/${item}/hexapod.json

  validate_hexapod:
    foreach: ${parts.hexapod}
    do:
      cmd: ${run}.hexapod.validate_hexapod ${item}
      deps:
        - .code/validate_hexapod.json
        - models/${item}/hexapod.json
      params:
        - hexapod.config
        - hexapod.geometry
        - hexapod.floor
        - hexapod.task.floors
        - hexapod.validation_floors
        - hexapod.sweep
      outs:
        - reports/${item}/findings/hexapod.json
      metrics:
        - reports/${item}/hexapod.metrics.json: {cache: false}
      plots:
        - reports/${item}/sweep.csv:
            cache: false
            x: value
            y: speed
            title: "${item}: speed against the swept parameter"

  tune_agent:
    foreach: ${parts.study}
    do:
      cmd: ${run}.tune_agent ${item}
      deps:
        - .code/tune_agent.json
        - studies/${item}
      outs:
        - models/${item}/study
        - reports/${item}/findings/study.json
      metrics:
        - reports/${item}/study.metrics.json: {cache: false}

  # DVC deletes a stage's outputs before it runs. With persist, the last good config stays.
  export:
    foreach: ${profiles}
    do:
      cmd: ${run}.export ${key}
      deps:
        - .code/export.json
        - reports/${key}/findings
      params:
        - parts
        - profiles.${key}
      outs:
        - reports/${key}/report.html
        - models/${key}/agent.json: {cache: false, persist: true}
      metrics:
        - reports/${key}/gates.metrics.json: {cache: false}

  export_without_logs:
    foreach: ${profiles_without_logs}
    do:
      cmd: ${run}.export ${key}
      deps:
        - .code/export.json
        - reports/${key}/findings
      params:
        - parts
        - profiles_without_logs.${key}
      outs:
        - reports/${key}/report.html
        - models/${key}/agent.json: {cache: false, persist: true}
      metrics:
        - reports/${key}/gates.metrics.json: {cache: false}

  export_ini:
    foreach: ${parts.usarsim}
    do:
      cmd: ${run}.export_native ${item}
      deps:
        - .code/export_native.json
        - models/${item}/agent.json
      outs:
        - models/${item}/USARBot.ini: {cache: false, persist: true}

  export_unreal:
    foreach: ${parts.hexapod}
    do:
      cmd: ${run}.export_native ${item}
      deps:
        - .code/export_native.json
        - models/${item}/agent.json
      outs:
        - models/${item}/unreal.txt: {cache: false, persist: true}
