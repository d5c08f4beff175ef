# Kicks and get-ups from rough sketches:
#   pitchfit tune-skills rcsssmj-t1 --afresh --settings experiments/play/skills.yaml
# A wide search finds a motion, and a narrow one on more seeds makes it reliable.
tune_skills:
  rounds:
    find_front: {skill: get_up_front, search: {generations: 50, population: 20, seeds: 1, sigma: 0.12}}
    find_back: {skill: get_up_back, search: {generations: 50, population: 20, seeds: 1, sigma: 0.12}}
    stand_front: {skill: get_up_front, search: {generations: 60, population: 20, seeds: 1, sigma: 0.06}}
    stand_back: {skill: get_up_back, search: {generations: 60, population: 20, seeds: 1, sigma: 0.06}}
    sure_front: {skill: get_up_front, search: {generations: 70, population: 20, sigma: 0.04, confirm_seeds: 40}}
    sure_back: {skill: get_up_back, search: {generations: 50, population: 20, sigma: 0.02, confirm_seeds: 40}}
    steering: {skill: steering, search: {generations: 10, population: 12, seeds: 6, sigma: 0.08, confirm_seeds: 40}}
    long: {skill: long, search: {generations: 60, population: 20, sigma: 0.1, confirm_seeds: 40}}
    pass: {skill: pass, search: {generations: 100, population: 20, seeds: 3, sigma: 0.07, confirm_seeds: 40}}
    front: {skill: front, search: {generations: 60, population: 16, seeds: 1, sigma: 0.06, confirm_seeds: 40}}
    side: {skill: side, search: {generations: 60, population: 16, seeds: 1, sigma: 0.06, confirm_seeds: 40}}
