# pitchfit tune-skills simspark-nao --afresh --settings experiments/simspark/skills.yaml
tune_skills:
  rounds:
    get_up_front:
      skill: get_up_front
      search: {generations: 8, population: 8, seeds: 1, sigma: 0.025, confirm_seeds: 6, margin: 0}
    get_up_back:
      skill: get_up_back
      search: {generations: 8, population: 8, seeds: 1, sigma: 0.025, confirm_seeds: 6, margin: 0}
    long:
      skill: long
      search: {generations: 30, population: 12, seeds: 1, sigma: 0.03, confirm_seeds: 12, margin: 0}
