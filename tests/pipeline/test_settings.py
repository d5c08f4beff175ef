import re
import tomllib
from pathlib import Path

import pytest

from pitchfit.ball.evaluate.holdout import split
from pitchfit.ball.settings import BallSettings
from pitchfit.errors import PitchfitError
from pitchfit.logs import read_log
from pitchfit.pipeline.code import stamps
from pitchfit.workflow import starting
from pitchfit.workflow.checking import check_params
from pitchfit.workflow.gates import failures, judge
from pitchfit.workflow.settings import Gate
from pitchfit.workflow.stage import read_params
from tests.made_balls import write_log

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    assert cli("init", tmp_path).code == 0
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "  min_travel:",
            "  min_travle:",
            "ball: unknown key min_travle; did you mean min_travel?",
        ),
        ("share: 0.3", "share: 3", "hold_out: share is 3; it must be less than 1"),
        ("\ngait:", "\ngaits:", "unknown section gaits; did you mean gait?"),
        ("\ngait:", "\ngait", "params.yaml, line "),
        ("    held_out: []\n", "", "profiles.usarsim.held_out is missing"),
        ("hexapod: [hexapod]", "hexapod: [hexapod, ant]", "lists ant, which is not a profile"),
        ("  usarsim:\n", "  a; touch b:\n", "a; touch b"),
        ("{max: 100}", "{}", "a gate needs a min or a max"),
    ],
)
def test_a_mistake_in_the_parameters_is_one_message(cli, project, old, new, message):
    path = Path("params.yaml")
    path.write_text(path.read_text().replace(old, new, 1))
    outcome = cli("run")
    [line] = outcome.err.splitlines()
    assert outcome.code == 1
    assert message in line


def test_parameters_saved_on_windows_read_the_same(project):
    clean, path = check_params(), Path("params.yaml")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert check_params() == clean


def test_run_names_a_missing_project_profile_or_log(cli, project, monkeypatch):
    assert "did you mean hexapod?" in cli("run", "hexpod").err
    for log in Path("data/raw/rcsssmj-t1").iterdir():
        log.unlink()
    assert "data/raw/rcsssmj-t1: no logs" in cli("run").err
    monkeypatch.chdir("data")
    assert "pitchfit init" in cli("run").err


def test_init_replaces_nothing(cli, tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    assert "params.yaml exists" in cli("init", tmp_path).err
    assert [path.name for path in tmp_path.iterdir()] == ["params.yaml"]


def test_a_wheel_carries_all_that_init_copies():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    included = build["targets"]["wheel"]["force-include"]
    assert included.pop("pipeline") == "pitchfit/pipeline"
    assert all(place == f"pitchfit/project/{name}" for name, place in included.items())
    for name in starting._content():
        assert any(Path(name).is_relative_to(each) for each in included), name


def test_each_stage_depends_on_the_list_of_its_own_modules():
    used = set()
    for pipeline in ("dvc.yaml", "recipe/dvc.yaml"):
        for name, stage in read_params(ROOT / pipeline)["stages"].items():
            if name != "code":
                [module] = re.findall(r"^\$\{run\}[.\w]*\.(\w+)", stage["do"]["cmd"])
                only_copies = module == "install" or stage["do"].get("always_changed")
                assert only_copies or f".code/{module}.json" in stage["do"]["deps"]
                used.add(module)
    lists = stamps()
    assert used == set(lists)

    def rerun_by(module):
        return {name for name, modules in lists.items() if module in modules}

    assert "ingest" in rerun_by("logs/formats/rcg.py") & rerun_by("logs/formats/tracks/cells.py")
    assert "fit_ball" not in rerun_by("logs/formats/rcg.py")
    assert rerun_by("ball/fit/evolution.py") == {"fit_ball", "analyse_teams"}
    assert rerun_by("report/ball_plots.py") == {"validate_ball"}
    assert "export" in rerun_by("report/page.html.jinja")
    assert "validate_walk" in rerun_by("cli/commands/agent.py") & rerun_by("rcsssmj")
    assert rerun_by("errors.py") == used


def test_a_figure_that_was_not_measured_fails_its_gate():
    gates = {"error": Gate(max=1), "speed": Gate(min=2), "falls": Gate(max=0)}
    verdicts = judge(gates, {"error": None, "speed": 1.5, "falls": 0}, "params.yaml")
    assert failures(verdicts) == (
        "error is not measured, and must be at most 1; speed is 1.5, and must be at least 2"
    )
    with pytest.raises(PitchfitError, match="no figure is called eror; did you mean error"):
        judge({"eror": Gate(max=1)}, {"error": 0}, "params.yaml")


def test_held_out_episodes_are_whole_and_never_fitted(tmp_path):
    logs = [read_log(write_log(tmp_path / f"{name}.csv", count=6)) for name in ("a", "b")]
    for patterns, counts in ((["b*"], (6, 6)), ([], (9, 3))):
        pool, held = split(logs, BallSettings(), patterns, 0.25, 0)
        fitted, aside = (
            {(e.stretch.log, e.stretch.run) for e in each} for each in (pool.episodes, held)
        )
        assert (len(fitted), len(aside)) == counts
        assert not fitted & aside
    for patterns, cause in ((["c*"], "matches none"), (["*"], "every log")):
        with pytest.raises(PitchfitError, match=cause):
            split(logs, BallSettings(), patterns, 0.25, 0)
