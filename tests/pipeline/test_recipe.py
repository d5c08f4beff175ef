"""The recipe: its committed outputs, and a very short one in a user's project, through real DVC."""

from pathlib import Path

import pytest

from pitchfit import files
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.workflow.running import Runner
from pitchfit.workflow.stage import editing_params
from pitchfit.workflow.tuning.recipe import RECIPE, Recipe
from tests.robot_files import write_robot

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("profile", ["rcsssmj-t1", "rcsssmj-k1", "simspark-nao"])
def test_the_committed_files_are_the_recipes_output(profile, monkeypatch):
    monkeypatch.chdir(ROOT)
    recipe, models = Recipe.read().of(profile), Path("models", profile)
    walk = WalkFile.load(models / "tuned_walk.json")
    skills = SkillsFile.load(models / "tuned_skills.json")
    opposed = dict(skills.provenance.parameters)
    drills = opposed.pop("start")["parameters"]
    before = drills.pop("start")
    for used, settings in (
        (dict(walk.provenance.parameters), recipe.tune),
        (dict(before["parameters"]), recipe.tune_skills),
        (drills, recipe.drills),
        (opposed, recipe.opposed),
    ):
        assert used.pop("recipe")["cpu_seconds"] > 0
        assert type(settings).model_validate(used) == settings
    assert [each.name for each in walk.rounds] == [*recipe.tune.rounds]
    rounds = [*recipe.tune_skills.rounds, *recipe.drills.rounds, *recipe.opposed.rounds]
    assert [each.name for each in skills.rounds] == rounds
    assert skills.provenance.inputs["tuned_walk.json"] == before["inputs"]["tuned_walk.json"]
    # The NAO's walk is then calibrated in place, since that needs SimSpark.
    if walk.walk.server == "rcsssmj":
        assert before["inputs"]["tuned_walk.json"] == files.sha256(models / "tuned_walk.json")


def test_without_simspark_the_nao_is_left_out_unless_it_is_named(cli, tmp_path, monkeypatch):
    assert cli("init", tmp_path).code == 0
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pitchfit.servers.simspark.launch.find_program", lambda: None)
    followed = []
    monkeypatch.setattr(Runner, "follow_recipe", lambda self, names: followed.extend(names))
    assert "simspark-nao is left out: this needs SimSpark" in cli("recipe").err
    assert cli("recipe", "simspark-nao").code == 1
    assert followed == ["rcsssmj-t1", "rcsssmj-k1"]


def shorten(task):
    with editing_params(RECIPE) as params:
        params["robots"]["mine"] = "robots/Mine/robot.xml"
        search = {"generations": 1, "population": 4, "confirm_seeds": 2}
        params["tune"] = {"rounds": {"only": {"tasks": {"task": task}, "search": search}}}


def test_a_model_file_gets_its_walk_and_one_that_falls_replaces_nothing(cli, tmp_path, monkeypatch):
    assert cli("init", "--empty", tmp_path).code == 0
    monkeypatch.chdir(tmp_path)
    assert "it has no robots" in cli("recipe").err
    write_robot(Path("robots/Mine"))
    shorten({"kind": "sprint", "speed": 0.1, "seconds": 0.1})
    assert "did you mean mine" in cli("recipe", "mien").err
    done = cli("recipe")
    assert done.code == 0, done.err
    walk = WalkFile.load(out := Path("models/mine/tuned_walk.json"))
    assert (walk.walk.robot.name, [each.name for each in walk.rounds]) == ("Mine", ["only"])
    assert walk.provenance.parameters["recipe"]["file"] == "recipe/params.yaml"

    shorten({"kind": "sprint", "seconds": 4, "push": 50, "push_interval": 0.5})
    failed = cli("recipe", "mine")
    assert failed.code == 1 and "this walk falls in 100%" in failed.err
    assert WalkFile.load(out) == walk
