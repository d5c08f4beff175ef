import io
import json
import lzma

import numpy as np
import pandas as pd
import pytest

from pitchfit.agent.config import AgentConfig
from pitchfit.ball.episodes.finding import find_episodes
from pitchfit.ball.results import BallReport
from pitchfit.ball.settings import BallSettings
from pitchfit.cli import main
from pitchfit.logs import read_log
from tests.made_balls import RADIUS, Physics, fly, launches, tracks, write_log

PAPER = ["--models", "paper"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A fit to a ball whose physics is no server's."""
    folder = tmp_path_factory.mktemp("fit")
    log = write_log(folder / "<b>mine.csv")
    with pytest.raises(SystemExit) as stop:
        main(["fit", str(log), "--out", str(folder), "--models", "paper,slide_roll"])
    assert not stop.value.code
    return folder


def measured(folder):
    return {k: v.value for k, v in BallReport.load(folder / "ball.json").measured.items()}


def test_the_five_quantities_of_an_unknown_ball_are_recovered(folder):
    truth = {"alpha_flying": 0.55, "alpha_rolling": 0.85, "e_n": 0.62, "e_t": 0.8, "e_n_growth": 1}
    assert measured(folder) == pytest.approx(truth, rel=0.01)
    report = BallReport.load(folder / "ball.json")
    assert report.selected == "paper"
    assert (
        report.models["paper"].held_out.best.at_rest < 0.02 < report.baselines["odens"].best.at_rest
    )
    assert not (folder / "gait.json").exists()


def test_the_report_stands_alone_and_keeps_names_as_text(folder):
    page = (folder / "report.html").read_text()
    assert "&lt;b&gt;mine.csv" in page
    assert "<b>mine" not in page
    assert page.count('src="data:image/png') == page.count("src=") == 3


def test_the_report_opens_with_the_error_from_positions_and_explains_its_names(folder):
    page = (folder / "report.html").read_text()
    opening = page.partition("</dl>")[0]
    assert "From 3 positions of a ball that the fit never saw" in opening
    assert "<code>pitchfit export</code>" in opening
    assert "share of the vertical speed that the first bounce keeps" in page
    assert "`" not in page


def test_the_same_log_gives_the_same_file(cli, folder, tmp_path):
    for out in "ab":
        cli("fit", folder / "<b>mine.csv", "--out", tmp_path / out, *PAPER)
    assert (tmp_path / "a/ball.json").read_bytes() == (tmp_path / "b/ball.json").read_bytes()


def test_predict_continues_unseen_launches(cli, folder, tmp_path):
    truth = fly(Physics(), launches(6, seed=5), seconds=15)
    table = tracks(truth[:, :3]).assign(episode=lambda rows: "=" + rows["episode"].astype(str))
    table.to_csv(tmp_path / "tracks.csv", index=False)
    printed = cli(
        "predict", folder / "ball.json", tmp_path / "tracks.csv", "--at", "1,2.0,rest"
    ).out
    rows = pd.read_csv(io.StringIO(printed), dtype={"at": str})
    assert list(rows.columns) == ["episode", "at", "x", "y", "z"]
    assert list(rows["at"][:3]) == ["1", "2.0", "rest"]
    assert rows["episode"][0] == "'=0"
    predicted = rows[list("xyz")].to_numpy().reshape(6, 3, 3)
    assert predicted == pytest.approx(truth[:, [27, 52, -1]], abs=0.03)


@pytest.mark.parametrize(
    ("options", "rows", "cause"),
    [
        (["--at", "soon"], 3, "--at has 'soon'"),
        (["--at", "-1"], 3, "--at has '-1'"),
        (["--model", "papr"], 3, "no model is called 'papr'"),
        ([], 1, "two frames"),
    ],
)
def test_predict_names_a_mistake(cli, folder, tmp_path, options, rows, cause):
    tracks(fly(Physics(), [[2, 0, 0]])[:, :rows]).to_csv(tmp_path / "tracks.csv", index=False)
    outcome = cli("predict", folder / "ball.json", tmp_path / "tracks.csv", *options)
    assert (outcome.code, outcome.out) == (1, "")
    assert cause in outcome.err


def test_check_passes_on_fresh_logs_of_the_same_physics(cli, folder, tmp_path):
    ball = BallReport.load(folder / "ball.json").config()
    AgentConfig(profile="mine", ball=ball).save(tmp_path / "agent.json")
    outcome = cli("check", tmp_path / "agent.json", write_log(tmp_path / "new.csv", seed=1))
    assert outcome.code == 0
    assert "holds" in outcome.out


@pytest.mark.parametrize(
    ("physics", "name"), [(Physics(rolling=0.93), "alpha_rolling"), (Physics(e_n=0.52), "e_n")]
)
def test_check_says_what_has_changed(cli, folder, tmp_path, physics, name):
    outcome = cli("check", folder / "ball.json", write_log(tmp_path / "new.csv", physics, seed=1))
    assert outcome.code == 1
    assert f"\n{name} " in outcome.out
    assert "alpha_flying" not in outcome.out


def test_logs_of_other_physics_are_left_out_aloud(cli, folder, tmp_path):
    other = write_log(tmp_path / "grass.csv", Physics(rolling=1.4), count=8, seed=2)
    outcome = cli("fit", folder / "<b>mine.csv", other, "--out", tmp_path, *PAPER)
    assert "grass.csv has other physics" in outcome.err
    assert measured(tmp_path)["alpha_rolling"] == pytest.approx(0.85, rel=0.01)


def test_one_roll_and_one_drop_give_wider_intervals(cli, folder, tmp_path):
    tracks(fly(Physics(), [[3, 0, 0], [0, 0, 4.5]])).to_csv(tmp_path / "two.csv", index=False)
    assert cli("fit", tmp_path / "two.csv", "--out", tmp_path, *PAPER).code == 0
    few, many = (BallReport.load(each / "ball.json") for each in (tmp_path, folder))
    for name, truth in (("alpha_rolling", 0.85), ("e_n", 0.62)):
        wide, narrow = few.measured[name], many.measured[name]
        assert wide.low < truth < wide.high
        assert wide.high - wide.low > narrow.high - narrow.low
    assert few.measured["e_t"].value is None
    assert "record" in few.measured["e_t"].reason
    assert few.models["paper"].held_out is None


def test_a_contact_that_lasts_many_frames_is_a_bounce_and_not_a_kick(tmp_path):
    z, climb, heights = 1.0, 0.0, []
    for _ in range(20_000):  # a damped spring, in steps of 0.1 ms
        climb += 1e-4 * (-9.81 - (z < 0) * (90_000 * z + 50 * climb))
        z += 1e-4 * climb
        heights.append(z)
    np.savetxt(tmp_path / "drop.txt", np.c_[np.arange(2000) / 1000, heights[::10]])
    [episode] = find_episodes(read_log(tmp_path / "drop.txt"), BallSettings()).episodes
    assert len(episode.flights) >= 4


def test_a_ball_that_never_moves_is_one_message_and_loses_nothing(cli, tmp_path):
    tracks(np.tile([1.0, 2.0, RADIUS], (1, 50, 1))).to_csv(tmp_path / "still.csv", index=False)
    (tmp_path / "ball.json").write_text("earlier")
    outcome = cli("fit", tmp_path / "still.csv", "--out", tmp_path)
    assert outcome.code == 1
    assert outcome.err.count("error:") == 1
    assert "still.csv" in outcome.err.splitlines()[-1]
    assert (tmp_path / "ball.json").read_text() == "earlier"


def test_a_real_log_cut_in_mid_line_is_fitted_with_a_warning(cli, raw, tmp_path):
    with lzma.open(raw / "simspark-nao/ball_a.stream.log.xz") as whole:
        content = whole.read()
    (tmp_path / "cut.log").write_bytes(content[: len(content) // 4])
    outcome = cli("fit", tmp_path / "cut.log", "--out", tmp_path, *PAPER)
    assert "warning: cut.log" in outcome.err
    assert measured(tmp_path)["alpha_rolling"] == pytest.approx(1.062, rel=0.01)


def test_a_newer_config_is_refused_by_name(cli, folder, tmp_path):
    content = json.loads((folder / "ball.json").read_text()) | {"format": 2}
    (tmp_path / "next.json").write_text(json.dumps(content))
    outcome = cli("export", tmp_path / "next.json", "--out", tmp_path)
    assert "next.json: format 2 is newer" in outcome.err
