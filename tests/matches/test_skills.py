import json
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.evaluation.matches import intervals
from pitchfit.evaluation.matches.results import TeamsReport
from tests.made_games import FALL, SECONDS

SCHEMA = Path(__file__).parents[2] / "schemas/teams.schema.json"


@pytest.fixture
def ball_file(made_ball, tmp_path):
    AgentConfig(profile="made", ball=made_ball).save(tmp_path / "agent.json")
    return tmp_path / "agent.json"


def test_the_skills_of_a_scripted_game_are_recovered(analysed):
    report = analysed().report
    reds, blues = report.teams.values()
    walker = reds.robot_types["nao0"].figures
    assert walker["speed_forward"].value == pytest.approx(0.8, abs=0.01)
    assert walker["speed_sideways"].value is None
    assert walker["falls_per_minute"].value == pytest.approx(60 / SECONDS)
    assert (walker["get_up_time"].value, walker["get_up_time"].low) == (
        pytest.approx(FALL[1] - FALL[0], abs=0.2),
        None,
    )
    assert blues.skills.figures["speed_sideways"].value == pytest.approx(0.3, abs=0.01)
    assert reds.robot_types["nao4"].kicks["medium forward"].speed.mean.value == pytest.approx(
        5, 0.03
    )
    assert not reds.robot_types["nao0"].kicks
    shares = [team.skills.figures["possession"].value for team in (reds, blues)]
    assert sum(shares) == pytest.approx(1) and shares[1] == pytest.approx(9.4 / 51, abs=0.02)
    assert report.metrics()["team_Reds_nao0_speed_forward"] == walker["speed_forward"].value


@pytest.mark.parametrize(
    ("statistic", "draw", "weight", "truth"),
    [
        (intervals.mean, lambda random: random.normal(5, 1, 8), 1, 5),
        (intervals.rate, lambda random: random.poisson(random.gamma(0.5, 2, 30)), 1, 1),
        (intervals.share, lambda random: 20 * random.beta(0.6, 0.4, 12), 20, 0.6),
        (intervals.top, lambda random: random.normal(0, 1, 60), 1, 1.645),
    ],
    ids=["mean", "rate", "share", "top"],
)
def test_an_interval_holds_the_truth_about_19_times_in_20(statistic, draw, weight, truth):
    random, held = np.random.default_rng(0), 0
    for _ in range(80):
        values = draw(random)
        found = statistic(
            pd.DataFrame({"block": range(len(values)), "value": values, "weight": weight})
        )
        held += found.low <= truth <= found.high
    assert 70 <= held < 80


def test_a_folder_is_pooled_and_compared_with_an_earlier_version(
    cli, written, analysed, ball_file, tmp_path
):
    analysed().report.save(tmp_path / "before.json")
    out = tmp_path / "season" / "results"
    out.mkdir(parents=True)
    (out / "report.html").write_text("<p>of an earlier run</p>")
    for name, pace in (("a", 1.0), ("b", 1.02), ("copy of b", 1.02)):
        (out.parent / f"{name}.rpl3d").write_bytes(written(pace=pace, every=5).read_bytes())
    done = cli(
        "analyse",
        out.parent,
        "--out",
        out,
        "--ball",
        ball_file,
        "--against",
        tmp_path / "before.json",
    )
    assert done.code == 0, done.err
    jsonschema.validate(
        json.loads((out / "teams.json").read_text()), json.loads(SCHEMA.read_text())
    )
    report = TeamsReport.load(out / "teams.json")
    assert (report.teams["Reds"].goals_for, report.remarks) == (2, ())
    reds, blues = (each.differences for each in report.comparisons)
    assert reds["speed_forward"].value == pytest.approx(0.22, abs=0.02)
    assert reds["speed_forward"].is_clear and not blues["falls_per_minute"].is_clear
    columns = "log game_time event team robot x y speed distance seconds"
    assert list(pd.read_csv(out / "events.csv"))[:10] == columns.split()


def test_a_team_s_name_stays_text(cli, written, ball_file, tmp_path):
    names = ("=1+1", r"</script><b>$\x$")
    done = cli("analyse", written(names=names, every=5), "--out", tmp_path, "--ball", ball_file)
    assert done.code == 0, done.err
    assert set(pd.read_csv(tmp_path / "events.csv").team) == {"'=1+1", names[1]}
    assert "<b>" not in (tmp_path / "report.html").read_text()


def test_what_cannot_be_analysed_is_named_and_nothing_is_written(cli, written, ball_file, tmp_path):
    out = tmp_path / "out"
    (tmp_path / "drop.csv").write_text(
        "t,x,y,z\n" + "".join(f"{i / 10},{i},0,0\n" for i in range(9))
    )
    done = cli("analyse", tmp_path / "drop.csv", "--out", out)
    assert done.code == 1 and "drop.csv: left out, as it is no SimSpark" in done.err
    done = cli(
        "analyse", written(every=5), "--out", out, "--ball", ball_file, "--compare", "Reds", "Blue"
    )
    assert done.code == 1 and "no team is called Blue; did you mean Blues?" in done.err
    assert not out.exists()
