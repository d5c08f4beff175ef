import json
import shutil

import numpy as np
import pytest
from scipy.stats import trim_mean

from pitchfit.agent.soccer.config import PlayFile
from pitchfit.errors import PitchfitError
from pitchfit.gait.skills.config import Launch, SkillsFile
from pitchfit.pipeline import calibrate_kicks, tune_skills, validate_play
from pitchfit.platforms.rcsssmj.sketches import untuned
from pitchfit.tuning.play.launches import fit_launches
from pitchfit.tuning.play.rounds import SkillRound, objective_of, tune_skill
from pitchfit.workflow.stage import Profile
from pitchfit.workflow.tracking import tracking_uri

PARAMS = """
tune_skills:
  rounds:
    %s: {skill: %s, search: {generations: 1, population: 4, seeds: 1, confirm_seeds: 2}}
calibrate_kicks: {approaches: 4, powers: 3}
validate_play: {long_kicks: 0, passes: [], timed_kicks: 0, get_ups: 1, solos: 0}
"""


@pytest.fixture
def project(sources, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    profile = Profile("t1")
    profile.models.mkdir(parents=True)
    for name, source in {"ball": "ball", "walk": "walk", "tuned_walk": "walk"}.items():
        shutil.copy(sources[source], profile.models / f"{name}.json")
    shutil.copy(sources["skills"], profile.models / "tuned_skills.json")
    return profile


def test_the_map_to_launches_is_recovered_despite_mis_kicks():
    random = np.random.default_rng(0)
    launches = [
        Launch(power=power, speed=2 + 4 * power**2 + random.normal(0, 0.05), angle=0.1)
        for power in np.linspace(0, 1, 60)
    ]
    launches[20], launches[45] = Launch(power=0.33, speed=0.1), Launch(power=0.76, speed=0.2)
    fitted = fit_launches(launches)
    assert len(fitted) >= 8
    assert all(abs(each.speed - 2 - 4 * each.power**2) < 0.06 for each in fitted)
    assert all(each.angle == pytest.approx(0.1) for each in fitted)


@pytest.mark.parametrize("skill", ["get_up_back", "long", "pass", "side", "front"])
def test_each_objective_prefers_the_tuned_skill_to_its_sketch(kit, skill):
    tuned, rough = (
        objective_of(skill, kit.walk, skills, kit.ball).problem()
        for skills in (kit.play.skills, untuned("T1"))
    )
    # Which seeds end in a fall differs between processors.
    better, worse = (
        trim_mean([p.objective(p.start, seed)["cost"] for seed in range(20)], 0.1)
        for p in (tuned, rough)
    )
    assert better < worse


def test_the_stages_lead_from_tuned_skills_to_judged_play(project, tmp_path):
    from mlflow import MlflowClient

    (tmp_path / "params.yaml").write_text(PARAMS % ("again", "long"))
    for module in (tune_skills, calibrate_kicks, validate_play):
        module.stage(project)
    assert SkillsFile.load(project.models / "refined_skills.json").rounds[-1].name == "again"
    kick = PlayFile.load(project.models / "play.json").play.skills.kicks["long"]
    assert kick.spread.kicks == 4
    assert kick.spread.distance > 20
    metrics = json.loads((project.reports / "play.metrics.json").read_text())
    assert 2 < metrics["play_get_up_seconds"] < 10
    client = MlflowClient(tracking_uri())
    (run,) = client.search_runs([client.get_experiment_by_name("t1").experiment_id])
    assert run.data.metrics["again.confirmed.distance"] > 20


def test_tuning_an_unknown_skill_suggests_a_known_one(cli, project, tmp_path):
    (tmp_path / "params.yaml").write_text(PARAMS % ("again", "lnog"))
    done = cli("tune-skills", "t1", "--workers", 1)
    assert done.code == 1
    assert "no skill 'lnog'" in done.err
    assert "long" in done.err
    assert not (tmp_path / "tuned_skills.json").exists()


def test_a_drills_round_calibrates_the_kicks_and_tunes_only_what_it_bounds(cli, project, tmp_path):
    search = {"generations": 0, "confirm_seeds": 2}
    drill = {"skill": "dribble", "start": {"curl": 0.25}, "bounds": {"pace": [0.4, 0.7]}}
    start = SkillsFile.load(project.models / "tuned_skills.json")
    unmeasured = start.skills.kicks["pass"].model_copy(update={"launches": (), "spread": None})
    only = {"kicks": {"pass": unmeasured}, "standing_kicks": {}}
    SkillsFile(skills=start.skills.model_copy(update=only)).save(tmp_path / "start.json")

    def tuned(each):
        settings = {"tune_skills": {"rounds": {"drill": each | {"search": search}}}}
        (tmp_path / "drill.yaml").write_text(json.dumps(settings))
        options = ["--settings", "drill.yaml", "--start", "start.json", "--workers", "1"]
        return cli("tune-skills", "t1", *options)

    assert tuned(drill).code == 0
    skills = SkillsFile.load(tmp_path / "tuned_skills.json").skills
    assert skills.kicks["pass"].launches and skills.dribbling.curl == 0.25
    assert (
        "pace of dribble must have bounds from" in tuned(drill | {"bounds": {"pace": [0, 9]}}).err
    )


def test_a_round_with_bounds_leaves_the_other_values_alone(kit):
    def run(objective, jobs):
        return [{"cost": values["pace"] + values["curl"]} for values, _ in jobs]

    each = SkillRound(skill="dribble", bounds={"pace": (0.35, 0.9)}, search={"generations": 8})
    skills, _ = tune_skill(each, kit.walk, kit.play.skills, kit.ball, run)
    assert skills.dribbling.pace == pytest.approx(0.35, abs=0.02)
    assert skills.dribbling.curl == kit.play.skills.dribbling.curl


@pytest.mark.parametrize(
    ("skill", "part", "start"),
    [("path", "swerving", {"dread": 2.0}), ("block", "blocking", {"gain": 1.0, "fold": 0.5})],
)
def test_the_opposed_drills_feel_the_values_that_they_tune(kit, skill, part, start):
    objective = objective_of(skill, kit.walk, kit.play.skills, kit.ball)
    tuned = objective.problem().start
    assert dict(getattr(objective.apply(tuned | start), part)) == tuned | start
    costs = [sum(objective(x, seed)["cost"] for seed in range(16)) for x in (tuned, tuned | start)]
    assert costs[0] < costs[1]


def test_a_drill_says_so_when_no_kick_works(kit):
    skills = kit.play.skills.model_copy(update={"kicks": {}, "standing_kicks": {}})
    with pytest.raises(PitchfitError, match="tune a kick first"):
        tune_skill(SkillRound(skill="path"), kit.walk, skills, kit.ball)
