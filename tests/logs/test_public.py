"""Other people's files, which cannot be shipped. PITCHFIT_PUBLIC_LOGS names their folder."""

import os
from pathlib import Path

import numpy as np
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.logs import ReadOptions, read_log

FOLDER = Path(
    os.environ.get("PITCHFIT_PUBLIC_LOGS", Path(__file__).parents[3] / "shared/logs/public")
)
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the public files are not here")


def public(name, **options):
    return read_log(FOLDER / name, ReadOptions(**options))


def span(rows, axes="xyz"):
    return np.ptp(rows[list(axes)].to_numpy(), axis=0)


def test_old_simspark_has_a_walker_and_a_stray():
    log = public("scorpius_walk.log.xz")
    robots = dict(list(log.robots.groupby("robot")))
    assert (log.header["field_length"], log.header["field_width"]) == (12, 8)
    assert 1.4 < span(robots["left-10"])[0] < 2 and span(robots["left-9"])[2] > 9


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("spl_idle_2.log.xz", (0, -500, 500)),
        ("empty_field_crlf.log", (0, 0, 0.04)),
        ("magma_vs_utaustin_prekickoff.rpl3d.xz", (0, 0, 0.042)),
    ],
)
def test_a_parked_ball_stays_parked(name, place):
    ball = public(name).ball
    assert len(ball) > 70 and abs(ball[["x", "y", "z"]].to_numpy() - place).max() < 0.005


def test_the_sphere_match_has_a_steady_clock():
    ball = public("sphere_match_monitor.log.xz").ball
    assert np.diff(ball.t) == pytest.approx(0.15)
    assert ball.game_time.max() == pytest.approx(259, abs=1)


@pytest.mark.parametrize("name", ["krislet_v14.rcg.xz", "teamA_incomplete.rcg.xz"])
def test_2d_positions_carry_the_decay(name):
    ball = public(name).ball
    step = np.hypot(np.diff(ball.x), np.diff(ball.y))
    kept = np.median(step[1:][step[:-1] > 0.2] / step[:-1][step[:-1] > 0.2])
    assert -np.log(kept) / np.diff(ball.t).mean() == pytest.approx(0.619, rel=0.05)


@pytest.mark.parametrize(
    ("name", "options", "rows", "heights"),
    [
        ("tt3d_001.csv", {}, 75, 0.368),
        ("tt3d_002.csv", {}, 87, 0.396),
        ("tt3d_003.csv", {}, 75, 0.454),
        ("tennis_drop_1khz.txt", {}, 2500, 1.615),
        ("avimeca_semicolon.txt", {}, 21, 0.867),
        ("tracker_comma_separated.txt", {}, 14, 0.021),
        ("avimeca_tab_latin1.txt", {"scale": 0.01}, 35, 3.03),
        ("tabletennis_triangulated.csv", {"fps": 100}, 97, 0.42),
        ("marble_mtrack2_pixels.csv", {"fps": 240, "scale": 1.5e-4}, 266, 0.128),
        ("vicon_nexus_tabletennis.csv.xz", {"marker": "balle1"}, 1584, 1.12),
    ],
)
def test_tables_give_their_rows_with_z_up(name, options, rows, heights):
    ball = public(name, **options).ball
    assert len(ball) == rows and span(ball)[2] == pytest.approx(heights, rel=0.03)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("header_only.rcg", "no frames"),
        ("tabletennis_triangulated.csv", "--fps"),
        ("marble_mtrack2_pixels.csv", "--fps.*--scale"),
        ("avimeca_tab_latin1.txt", "pixels.*--scale"),
        ("vicon_nexus_tabletennis.csv.xz", "19 markers.*--marker"),
        ("simspark_export_frozen_ball.csv.xz", "never moves"),
    ],
)
def test_the_rest_are_refused_with_the_cause(name, cause):
    with pytest.raises(PitchfitError, match=cause):
        public(name)
