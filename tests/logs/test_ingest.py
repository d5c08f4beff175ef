"""The `ingest` command and stage, and the tables that they store."""

import csv
import subprocess
import sys

import pandas as pd
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.logs import load_tables, read_logs, save_tables
from pitchfit.logs.log import described
from pitchfit.pipeline import ingest
from pitchfit.workflow import stage
from tests.logs import made


@pytest.fixture
def logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "data/raw/team"
    folder.mkdir(parents=True)
    (folder / "a.log").write_text(made.simspark(team="Reds"))
    (folder / "b.log").write_text(made.agent())
    (folder / "c.csv").write_text(made.sheet("t,x,y,z", *made.throw()))
    return folder


def check_same(found, expected):
    assert list(map(described, found)) == list(map(described, expected))
    for one, other in zip(found, expected, strict=True):
        for kind in ("ball", "robots", "sightings"):
            pd.testing.assert_frame_equal(getattr(one, kind), getattr(other, kind))


def test_stored_tables_give_the_logs_back(logs, cli):
    expected = read_logs(logs).logs
    outcome = cli("ingest", logs, "--out", "out")
    assert outcome.code == 0 and "assumed: c.csv: positions are in metres" in outcome.err
    check_same(load_tables("out"), expected)
    check_same(read_logs("out").logs, expected)
    save_tables(expected, "saved")
    check_same(load_tables("saved"), expected)


def test_a_long_log_is_stored_in_parts_without_a_seam(logs, cli, monkeypatch):
    (logs / "d.log").write_text(made.rcsssmj(made.roll(30)))
    expected = read_logs(logs).logs
    monkeypatch.setattr("pitchfit.logs.formats.scene.rows.PART_ROWS", 5)
    monkeypatch.setattr("pitchfit.logs.formats.scene.frames._BUFFER_ROWS", 3)
    monkeypatch.setattr("pitchfit.logs.spool._IN_MEMORY_BYTES", 100)
    cli("ingest", logs, "--out", "out")
    check_same(load_tables("out"), expected)


def test_only_new_and_changed_logs_are_read(logs, cli):
    def reads(*options):
        lines = cli("ingest", logs, "--out", "out", *options).err.splitlines()
        return [line.split()[1] for line in lines if line.startswith("reading")]

    assert reads() == ["a.log", "b.log", "c.csv"]
    (logs / "d.rcg").write_text(made.rcg())
    assert reads() == ["d.rcg"]
    (logs / "a.log").write_text(made.sphere())
    (logs / "b.log").unlink()
    assert reads() == ["a.log"]
    check_same(load_tables("out"), read_logs(logs).logs)
    assert reads("--unit", "cm") == ["a.log", "c.csv", "d.rcg"]


def test_the_same_logs_give_the_same_bytes(logs, cli, tmp_path):
    for out in ("one", "two"):
        cli("ingest", logs, "--out", out)
    for name in ("ball.parquet", "robots.parquet", "manifest.json"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()


@pytest.mark.parametrize("team", ["=SUM(A1)", "+1", "-1", "@x", '=1,"2"'])
def test_a_team_name_never_becomes_a_formula(logs, cli, tmp_path, team):
    (logs / "=a.log").write_text(made.simspark(team=team))
    assert cli("ingest", logs / "=a.log", "--out", "out", "--csv").code == 0
    row = next(csv.DictReader((tmp_path / "out/robots.csv").read_text().splitlines()))
    assert (row["team"], row["log"], row["z"]) == (f"'{team}", "'=a.log", "0.4")


def test_exported_csv_reads_back(logs, cli):
    (logs / "two.log").write_text(2 * made.simspark())
    cli("ingest", logs / "two.log", "--out", "out", "--csv")
    found, expected = (read_logs(path).logs[0].ball for path in ("out/ball.csv", logs / "two.log"))
    columns = ["run", "t", "x", "y", "z", "qw", "play_mode", "fresh"]
    pd.testing.assert_frame_equal(found[columns], expected[columns])


def test_a_failure_leaves_the_old_tables_and_makes_no_folder(logs, cli, tmp_path):
    cli("ingest", logs, "--out", "out")
    (tmp_path / "empty.log").touch()
    for out in ("out", "new/out"):
        outcome = cli("ingest", "empty.log", "--out", out)
        assert outcome.code == 1 and "error: empty.log: the file is empty" in outcome.err
    assert len(load_tables("out")) == 3 and not (tmp_path / "new").exists()


def test_an_input_is_never_overwritten(logs, cli):
    (logs / "c.csv").rename(logs / "ball.csv")
    assert "would overwrite" in cli("ingest", logs / "ball.csv", "--out", logs, "--csv").err


@pytest.mark.parametrize("option", [("--fps", "0"), ("--unit", "km"), ("--scale", "nan")])
def test_a_bad_option_is_named(logs, cli, option):
    outcome = cli("ingest", logs, "--out", "out", *option)
    assert outcome.code == 1 and outcome.err.startswith(f"error: {option[0]}")


def test_damaged_tables_are_refused(logs, cli, tmp_path):
    cli("ingest", logs, "--out", "out")
    (tmp_path / "out/ball.parquet").write_bytes(b"PAR1")
    with pytest.raises(PitchfitError, match="missing or damaged"):
        load_tables("out")


def test_dask_gives_the_same_tables(logs, cli):
    from distributed import LocalCluster

    quiet = {"dashboard_address": None, "host": "127.0.0.1", "protocol": "tcp"}
    with LocalCluster(n_workers=1, processes=False, **quiet) as cluster:
        outcome = cli("ingest", logs, "--out", "out", "--scheduler", cluster.scheduler_address)
        assert (outcome.code, cluster.scheduler.n_tasks) == (0, 3)
    check_same(load_tables("out"), read_logs(logs).logs)


def test_a_match_is_ingested_without_the_slow_imports(logs):
    script = (
        "import sys, pitchfit.cli\n"
        "try: pitchfit.cli.main(sys.argv[1:])\n"
        "finally: print({'pandas', 'scipy.optimize'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "ingest", logs / "a.log", "--out", "out"]
    assert subprocess.check_output(command, text=True).endswith("set()\n")


def test_the_stage_takes_a_profiles_options_over_the_common_ones(logs, tmp_path):
    params = tmp_path / "params.yaml"
    params.write_text(
        "ingest: {unit: cm, ball_radius: 0.02}\nprofiles: {team: {ingest: {unit: m}}}"
    )
    ingest.main(stage.Profile("team"))
    table = load_tables("data/tables/team")[2]
    assert (table.ball.z[0], table.ball_radius) == (1.22, 0.02)
    params.write_text("ingest: {units: cm}")
    with pytest.raises(PitchfitError, match="did you mean unit"):
        ingest.main(stage.Profile("team"))
