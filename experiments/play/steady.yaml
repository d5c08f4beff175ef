# Fewer falls, from skills that already work:
#   pitchfit tune-skills rcsssmj-t1 --settings experiments/play/steady.yaml
tune_skills:
  rounds:
    steady_steering: {skill: steering, search: {generations: 20, population: 12, seeds: 8, sigma: 0.07, confirm_seeds: 100}}
    steady_long: {skill: long, search: {generations: 40, population: 16, seeds: 5, sigma: 0.02, confirm_seeds: 200}}
