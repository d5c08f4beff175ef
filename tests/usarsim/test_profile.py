import json
from pathlib import Path

import pytest

from pitchfit.errors import PitchfitError
from pitchfit.pipeline import ingest
from pitchfit.pipeline.usarsim import calibrate_usarsim, record_usarsim
from pitchfit.usarsim.ini import read_section
from pitchfit.workflow.stage import Profile

PROFILE = Profile("usarsim")
PARAMS = """
usarsim:
  ini: mine.ini
  units_per_metre: 100
  z_down: false
  stand_in: {drag: 1.1, kick_speeds: [1.5, 2.5, 4]}
  kicks: 6
"""
INI = b"; mine\r\n[USARBot.SoccerBall]\r\nfrontierX=450\r\ntargetPos=(X=0,Y=0,Z=4)\r\n"


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("params.yaml").write_text(PARAMS)
    Path("mine.ini").write_bytes(INI)
    record_usarsim.stage(PROFILE)


def metrics_of_the_other_stages():
    ingest.main(PROFILE)
    calibrate_usarsim.stage(PROFILE)
    return json.loads((PROFILE.reports / "usarsim.metrics.json").read_text())


def test_the_profile_recovers_the_stand_in_and_keeps_the_users_ini(recorded):
    metrics = metrics_of_the_other_stages()
    names = "drag", "speed_1", "speed_2", "speed_3"
    assert [metrics[f"usarsim_{name}"] for name in names] == pytest.approx([1.1, 1.5, 2.5, 4], 0.05)
    error = abs(metrics["usarsim_drag"] / 1.1 - 1)
    assert metrics["usarsim_drag_error"] == pytest.approx(error, abs=1e-5)
    assert metrics["usarsim_taken_rolling"] == 0
    exported = PROFILE.models / "calibrated.ini"
    assert exported.read_bytes().startswith(INI)
    assert read_section(exported).inRepositionTime == 0.5


def test_the_profiles_own_ball_settings_choose_the_episodes(recorded):
    Path("params.yaml").write_text(PARAMS + "profiles: {usarsim: {ball: {min_travel: 50}}}\n")
    with pytest.raises(PitchfitError, match="no roll shows"):
        metrics_of_the_other_stages()


def test_another_servers_captures_are_not_judged_by_the_stand_ins_physics(recorded):
    for path in PROFILE.raw.iterdir():
        path.write_bytes(path.read_bytes().replace(b"StandIn", b"BotDeathMatch"))
    metrics = metrics_of_the_other_stages()
    assert metrics["usarsim_drag"] == pytest.approx(1.1, 0.05)
    assert "usarsim_drag_error" not in metrics
