"""What holds for every format, and the line-by-line formats."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitchfit.errors import PitchfitError
from pitchfit.logs.sources import archives
from tests.logs import made

XYZ = ["x", "y", "z"]
every_format = pytest.mark.parametrize("name", made.WRITERS)
coordinate = st.integers(-60_000, 60_000).map(lambda millimetres: millimetres / 1000)
places = st.lists(st.tuples(coordinate, coordinate, coordinate), min_size=1, max_size=8)


@every_format
@settings(max_examples=20)
@given(balls=places)
def test_positions_come_back_exactly(read, name, balls):
    log = read(made.WRITERS[name](balls))
    axes = 2 if name == "rcg" else 3
    assert (log.format, log.warnings) == (name, ())
    assert log.ball[XYZ[:axes]].to_numpy().tolist() == [list(ball[:axes]) for ball in balls]


@every_format
@settings(max_examples=25)
@given(share=st.floats(0.5, 1))
def test_a_log_cut_anywhere_gives_its_whole_frames(read, name, share):
    text = made.WRITERS[name]()
    cut = text[: int(share * len(text))]
    whole, log = read(text), read(cut)
    assert len(log.ball) >= len(read(cut[: cut.rfind("\n") + 1]).ball) > 0
    pd.testing.assert_frame_equal(log.ball[["t", *XYZ]], whole.ball[["t", *XYZ]][: len(log.ball)])
    if name != "rpl3d" and "\n" not in text[len(cut) - 1 : len(cut) + 1]:
        assert "cut off" in log.warnings[0]


@every_format
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n").rstrip(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["crlf", "cr", "blank lines", "bom", "utf-16"],
)
def test_how_it_was_saved_changes_nothing(read, name, save):
    text = made.WRITERS[name]()
    log = read(save(text))
    pd.testing.assert_frame_equal(log.ball, read(text).ball)
    assert not log.warnings


@every_format
def test_lines_may_straddle_chunks(read, name, monkeypatch):
    text = made.WRITERS[name](made.roll(60))
    whole = read(text)
    monkeypatch.setattr(archives, "CHUNK_BYTES", 97)
    monkeypatch.setattr("pitchfit.logs.sources.source.HEAD_BYTES", 700)
    pd.testing.assert_frame_equal(read(text).ball, whole.ball)


@every_format
@pytest.mark.parametrize("word", ["nan", "inf", "-1e999"])
def test_a_pose_that_is_not_finite_is_left_out_and_named(read, name, word):
    log = read(made.WRITERS[name]().replace("0.375", word))
    assert log.ball.x.tolist() == [x for x, _, _ in made.roll() if x != 0.375]
    assert "not finite" in log.warnings[0] and "line" in log.warnings[0]


@every_format
def test_time_going_back_starts_a_run(read, name):
    ball = read(2 * made.WRITERS[name]()).ball
    assert ball.run.tolist() == 12 * [0] + 12 * [1]
    assert ball.t[:12].tolist() == ball.t[12:].tolist()


@pytest.mark.parametrize("name", ["simspark-sphere", "rpl3d", "rcg"])
def test_robots_are_named_and_placed(read, name):
    robots = read(made.WRITERS[name]()).robots
    assert len(robots) == 12
    assert robots.loc[5, ["robot", "team", "x", "y"]].tolist() == ["left-4", "Reds", 1, 2]


def test_a_repeated_2d_cycle_still_takes_a_step(read):
    log = read(made.rcg(made.roll(7), cycles=[1, 2, 3, 3, 3, 4, 5]))
    assert log.ball.t.tolist() == pytest.approx(0.1 * np.arange(1, 8))
    assert log.ball.game_time.tolist() == [0.1, 0.2, 0.3, 0.3, 0.3, 0.4, 0.5]
    assert set(log.ball.play_mode) == {"PlayOn"}
    assert log.robots.yaw[0] == pytest.approx(np.pi / 2)


def test_a_replay_loses_only_its_partial_last_frame(read):
    log = read(made.replay().rpartition("l 4")[0])
    assert len(log.ball) == 11 and "cut off" in log.warnings[0]


@settings(max_examples=15)
@given(x=st.floats(-8, 2), y=st.floats(-4, 4))
def test_an_agent_places_the_ball_from_wherever_it_stands(read, x, y):
    log = read(made.agent([(5, 1, 0.042)] * 3, eye=(x, y, 0.5)))
    assert log.noisy and len(log.sightings) == 3
    miss = log.ball[XYZ].to_numpy()[0] - [5, 1, 0.042]
    assert np.linalg.norm(miss) < log.sightings.error[0] < 0.1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("Dear team,\nsee you on Friday.\n", "not a log or a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a log or a table"),
        ('[{"t": 0, "x": 1}]', "not as JSON"),
        (b"\x28\xb5\x2f\xfd....", "zstd"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"ULG\x03\0\x09", r"binary \.rcg log \(version 3\)"),
        (made.rcg().replace("ULG5", "ULG7"), "ULG7"),
        ('ULG6\n[{"server_param": {}}]', r"JSON \.rcg"),
        (made.rcg().partition("(show")[0], "header but no frames"),
        (made.replay().replace("3D 1", "2D 1"), "'RPL 2D 1' is not supported"),
        (made.rcsssmj().replace("RSMP 1", "RSMP 2"), r"RSMP 2\.0 is not supported"),
        (made.simspark().replace("RSG 0", "RSG 1"), r"format 1\.1 is not supported"),
        (made.simspark().partition("\n")[2], "only diffs"),
        (made.simspark()[:150], "no whole frame"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_cannot_be_read_is_refused_by_name(read, content, cause):
    with pytest.raises(PitchfitError, match=f"^file: .*{cause}"):
        read(content)
