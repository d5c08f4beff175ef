import json
import shutil

import pytest

from pitchfit.agent.soccer.config import PlayFile
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.nao import NaoReport
from pitchfit.gait.config import WalkFile
from pitchfit.gait.skills.config import SkillsFile
from pitchfit.pipeline.confirm_nao import stage
from pitchfit.servers.simspark.launch import find_program
from pitchfit.workflow.stage import Profile

pytestmark = pytest.mark.usefixtures("no_simspark")
PROFILE = Profile("simspark-nao")


def confirm():
    stage(PROFILE)
    return json.loads((PROFILE.reports / "nao.metrics.json").read_text())


def edit(name, change):
    path = PROFILE.models / name
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def test_the_committed_nao_is_exported_and_said_to_be_unconfirmed(project, models):
    metrics, measured = confirm(), NaoReport.load(models / "measured.json").metrics
    assert "not confirmed again" in (PROFILE.reports / "findings/nao.json").read_text()
    assert metrics["nao_confirmed"] == 0
    assert {name: metrics[name] for name in measured} == pytest.approx(measured, rel=1e-5)
    walk, play = WalkFile.load(project / "walk.json"), PlayFile.load(project / "play.json")
    assert walk.walk.schedule == WalkFile.load(models / "tuned_walk.json").walk.schedule
    assert play.play.skills == SkillsFile.load(models / "tuned_skills.json").skills


def test_a_changed_walk_borrows_no_figures_and_takes_the_identified_delay(project):
    edit("tuned_walk.json", lambda content: content["walk"]["robot"].update(command_delay=3))
    assert confirm()["nao_top_speed"] is None
    assert WalkFile.load(project / "walk.json").walk.robot.command_delay == 1


def test_changed_skills_borrow_no_figures(project):
    edit("tuned_skills.json", lambda content: content["skills"]["kicks"]["long"].update(speed=0.2))
    assert confirm()["nao_kick_distance"] is None


def test_a_kick_that_was_tuned_again_needs_the_server(project):
    edit("tuned_skills.json", lambda content: content["skills"]["kicks"]["long"].pop("launches"))
    with pytest.raises(PitchfitError, match="not calibrated, which needs SimSpark"):
        confirm()


def test_tuning_says_how_to_give_it_the_server(cli, tmp_path):
    outcome = cli("tune", "nao0", "--out", tmp_path / "walk.json")
    assert outcome.code != 0
    assert "PITCHFIT_RCSSSERVER3D" in outcome.err


def test_the_program_is_found_on_the_path_or_by_the_setting(monkeypatch, tmp_path):
    assert find_program() is None
    program = tmp_path / "rcssserver3d"
    program.touch(0o755)
    assert find_program() == program
    monkeypatch.setenv("PITCHFIT_RCSSSERVER3D", shutil.copy(program, str(tmp_path / "mine")))
    assert find_program() == tmp_path / "mine"
    monkeypatch.setenv("PITCHFIT_RCSSSERVER3D", str(tmp_path / "typo"))
    with pytest.raises(PitchfitError, match="typo, which is not a program"):
        find_program()
