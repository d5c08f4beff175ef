# The long tunings. `pitchfit recipe` runs them, and `pitchfit run` leaves them alone.
vars:
  - run: PATH="$DVC_ROOT/.venv/bin:$PATH" python -m pitchfit.pipeline

stages:
  describe:
    foreach: ${robots}
    do:
      wdir: ..
      cmd: ${run}.recipe.describe ${key}
      always_changed: true
      outs:
        - recipe/made/${key}/untuned_walk.json: {cache: false}

  walk:
    foreach: ${robots}
    do:
      wdir: ..
      cmd: ${run}.recipe.learn_walk ${key}
      deps:
        - .code/learn_walk.json
        - recipe/made/${key}/untuned_walk.json
      params:
        - recipe/params.yaml: [tune, instead]
      outs:
        - recipe/made/${key}/tuned_walk.json: {cache: false}

  skills:
    foreach: ${playing}
    do:
      wdir: ..
      cmd: ${run}.recipe.learn_skills ${item}
      deps:
        - .code/learn_skills.json
        - recipe/made/${item}/tuned_walk.json
        - models/${item}/ball.json
      params:
        - recipe/params.yaml: [tune_skills, instead]
      outs:
        - recipe/made/${item}/tuned_skills.json: {cache: false}

  drills:
    foreach: ${playing}
    do:
      wdir: ..
      cmd: ${run}.recipe.drill ${item}
      deps:
        - .code/drill.json
        - recipe/made/${item}/tuned_walk.json
        - recipe/made/${item}/tuned_skills.json
        - models/${item}/ball.json
      params:
        - recipe/params.yaml: [drills, instead]
      outs:
        - recipe/made/${item}/tuned_drills.json: {cache: false}

  opposed:
    foreach: ${playing}
    do:
      wdir: ..
      cmd: ${run}.recipe.oppose ${item}
      deps:
        - .code/oppose.json
        - recipe/made/${item}/tuned_walk.json
        - recipe/made/${item}/tuned_drills.json
        - models/${item}/ball.json
      params:
        - recipe/params.yaml: [opposed, instead]
      outs:
        - recipe/made/${item}/tuned_opposed.json: {cache: false}

  # models/ is no stage's output, or the main pipeline would depend on these long stages.
  install:
    foreach: ${robots}
    do:
      wdir: ..
      cmd: ${run}.recipe.install ${key}
      deps:
        - recipe/made/${key}
