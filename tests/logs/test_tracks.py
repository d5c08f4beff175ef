"""Tables of tracks, as trackers and spreadsheets save them."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.errors import PitchfitError
from pitchfit.logs import read_tracks
from tests.logs.made import sheet, throw

t, x, y, z = throw()
n = np.arange(len(t))
CLEAN = sheet("t,x,y,z", t, x, y, z)
PIXELS = sheet("Frame,X,Y", n, 437 * x, 800 - 437 * z)
MARKERS = sheet(
    "Trajectories\n60\n,,S:net,,,S:balle,,\nFrame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm",
    *(n, "0", "5", "6", "7", 1e3 * x, 1e3 * y, 1e3 * z),
)


def check(log, *expected, tolerance=1e-5):
    found = log.ball[["t", "x", "y", "z"]].to_numpy()
    assert found == pytest.approx(np.column_stack(np.broadcast_arrays(*expected)), abs=tolerance)


@given(
    separator=st.sampled_from([",", ";", "\t", " ", "|", "; "]),
    comma=st.booleans(),
    unit=st.sampled_from([("m", 1), ("cm", 100), ("mm", 1000)]),
    units_row=st.booleans(),
    title=st.sampled_from(["", "Pointages Méca\n", "Take 3\n\n"]),
    case=st.sampled_from([str.lower, str.upper]),
    order=st.permutations(range(4)),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le"]),
)
def test_every_way_of_saving_gives_the_same_track(
    read, separator, comma, unit, units_row, title, case, order, line_end, encoding
):
    columns = [("t", "s", t)] + [
        (a, unit[0], unit[1] * v) for a, v in zip("xyz", (x, y, z), strict=True)
    ]
    names, units, values = zip(*(columns[index] for index in order), strict=True)
    header = separator.join(f"{case(a)} ({u})" for a, u in zip(names, units, strict=True))
    if units_row:
        header = f"{separator.join(map(case, names))}\n{separator.join(units)}"
    text = sheet(title + header, *values, separator=separator)
    text = text.replace(".", ",") if comma and separator != "," else text
    check(read(text.replace("\n", line_end).encode(encoding)), t, x, y, z)


IN_SPACE = {
    "no header": sheet("", t, x, y, z, separator="   "),
    "y up": sheet("t,x,y,z", t, x, z, -y),
    "mm unsaid": sheet("t,x,y,z", t, 1e3 * x, 1e3 * y, 1e3 * z),
    "index column": sheet(",t,x,y,z", n, t, x, y, z),
    "rows numbered by R": sheet("t,x,y,z", n + 1, t, x, y, z),
    "sums below": CLEAN + "\nmean speed,1.3\n",
    "flags": sheet("t,x,y,z,kick", t, x, y, z, np.where(n % 30 == 3, "x", "")),
    "notes": sheet("t,x,y,z,shot", t, x, y, z, np.where(n % 30 == 3, "pass", "none")),
    "numpy": sheet("# t x y z", t, x, y, z, separator=" "),
    "backwards": sheet("t,x,y,z", t[::-1], x[::-1], y[::-1], z[::-1]),
    "suffixes": sheet("time_ms,pos_x_m,pos_y_m,pos_z_m", 1e3 * t, x, y, z),
    "ball among others": sheet("t,x,y,z,ball_x,ball_y,ball_z", t, y, y, y, x, y, z),
    "trc": sheet("Frame#,Time,ball\n,,X1,Y1,Z1", n, t, 1e3 * x, 1e3 * z, -1e3 * y),
    "full width": CLEAN.replace("1", "\uff11"),
    "on its side": pd.DataFrame({"t": t, "x": x, "y": y, "z": z}).T.to_csv(header=False),
}
FROM_THE_SIDE = {
    "tracker": sheet("mass_A\nt,x,y,v_{x}", t, x, z, y),
    "prefixed": sheet("Video: Time (s),Video: X (m),Video: Y (m),Video: X Velocity", t, x, z, y),
    "in words": sheet(
        "Time (s),Horizontal position (cm),Vertical position (cm)", t, 100 * x, 100 * z
    ),
}
HEIGHTS = {
    "no header": sheet("", t, z),
    "german": sheet("Zeit in s;Höhe in cm", t, 100 * z, separator=";").replace(".", ","),
    "ball height": sheet("time,ball height (m)", t, z),
    "position": sheet("Time (s) Run #1,Position (m) Run #1", t, z),
    "units in cells": sheet("t,h", [f"{v:.6f} s" for v in t], [f"{100 * v:.4f} cm" for v in z]),
}


@pytest.mark.parametrize("name", IN_SPACE)
def test_tracks_in_space(read, name):
    check(read(IN_SPACE[name]), t, x, y, z)


@pytest.mark.parametrize("name", FROM_THE_SIDE)
def test_views_from_the_side(read, name):
    check(read(FROM_THE_SIDE[name]), t, x, 0, z)


@pytest.mark.parametrize("name", HEIGHTS)
def test_heights_alone(read, name):
    check(read(HEIGHTS[name]), t, 0, 0, z)


@pytest.mark.parametrize("method", ["to_excel", "to_parquet"])
def test_workbooks_and_parquet(read, method):
    content = io.BytesIO()
    getattr(pd.read_csv(io.StringIO(CLEAN)), method)(content)
    check(read(content.getvalue()), t, x, y, z)


def test_several_sheets_need_a_choice(read):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, shift in (("Monday", 0), ("Friday", 1)):
            pd.DataFrame({"t": t, "x": x + shift, "z": z}).to_excel(book, sheet_name=name)
    with pytest.raises(PitchfitError, match="--sheet: Monday, Friday"):
        read(content.getvalue())
    check(read(content.getvalue(), sheet="Friday"), t, x + 1, 0, z)


def test_what_was_assumed_is_said(read):
    said = " ".join(read(sheet("", t, 100 * x, 100 * z)).assumptions)
    assert all(words in said for words in ("taken as t,x,y", "in cm", "y is up"))


def test_a_noisy_fall_still_shows_which_way_is_up_and_the_unit(read):
    t, x, y, z = throw(fps=30, noise=0.01)
    check(read(sheet("t,x,y,z", t, 100 * x, 100 * z, -100 * y)), t, x, y, z)


@pytest.mark.parametrize("noise", [0, 0.003, 0.02])
def test_a_roll_is_not_taken_for_a_fall(read, noise):
    jitter = noise * np.random.default_rng(1).normal(size=(3, len(t)))
    x, y, z = jitter + np.outer([3, -1, 0], 1 - np.exp(-t))
    check(read(sheet("t,x,y,z", t, x, y, z)), t, x, y, z)
    check(read(sheet("", t, x)), t, x, 0, 0)
    check(read(sheet("t,x,y", t, x, y)), t, x, y, 0)
    assert "z is up" in " ".join(read(sheet("t,x,y,z", t, x, y, z)).assumptions)


def test_a_noisy_roll_shows_that_y_is_up_by_keeping_to_it(read):
    noise = 0.001 * np.random.default_rng(1).normal(size=(3, len(t)))
    x, y, z = noise + np.outer([3, -2, 0], 1 - np.exp(-t))
    check(read(sheet("t,x,y,z", t, x, z, -y)), t, x, y, z)
    check(read(sheet("t,x,y,z", t, x, 0 * y, z)), t, x, 0, z)


def test_a_ball_that_its_backspin_pulls_back_is_not_falling(read):
    y = 1.5 * t - 1.2 * t**2
    check(read(sheet("t,x (mm),y (mm),z (mm)", t, 200 * t, 1e3 * y, 0 * t)), t, 0.2 * t, y, 0)


def test_a_ball_that_gains_speed_on_a_ramp_is_seen_from_the_side(read):
    way = 0.5 * t + 0.2 * t**2
    check(read(sheet("t,x,y", t, way, 1 - 0.1 * way)), t, way, 0, 1 - 0.1 * way)


def test_a_stray_number_beside_whole_ones_is_passed_over(read):
    rows = [f"{10 * k},{25 * k},0,50{',12' * (k == 7)}" for k in range(30)]
    assert len(read("\n".join(["t (ms),x (mm),y (mm),z (mm)", *rows])).ball) == 30


def test_coarsely_rounded_times_are_evened_out_and_uneven_ones_kept(read):
    check(read(sheet("t,z", t.round(2), z)), t, 0, 0, z, tolerance=3e-4)
    kept = np.random.default_rng(0).random(len(t)) < 0.7
    check(read(sheet("t,z", t[kept], z[kept])), t[kept], 0, 0, z[kept])


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "#DIV/0!", "0", "-1", "-999"])
def test_rows_where_the_ball_was_not_found_are_left_out_and_named(read, cell):
    lines = sheet("x,y,z,t", x + 1, y, z, t).splitlines()
    lines[41:43] = [f"{cell},{cell},{cell},{time:.6f}" for time in t[40:42]]
    log = read("\n".join(lines))
    check(log, *(np.delete(values, [40, 41]) for values in (t, x + 1, y, z)))
    assert "2, the first at line 42" in log.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        sheet("track,t,z", ["a"] * len(t) + ["b"] * len(t), [*t, *t], [*z, *z]) + "Total,9,9\n",
        sheet("t,z", [*t, *t], [*z, *z]),
        sheet("t,y1,y2", t, z, z),
        sheet("Time (s),Trial 1 (m),Trial 2 (m)", t, z, z),
    ],
    ids=["named", "time starts again", "side by side", "trials"],
)
def test_several_tracks_are_runs(read, text):
    log = read(text)
    check(log, np.tile(t, 2), 0, 0, np.tile(z, 2))
    assert log.ball.run.tolist() == [0] * len(t) + [1] * len(t)


@pytest.mark.parametrize(
    ("text", "known", "option", "value"),
    [
        (sheet("x,y,z", x, y, z), {}, "fps", 60),
        (PIXELS, {"fps": 60, "ball_radius": z.min()}, "scale", 1 / 437),
        (sheet("t,x,y", t, 950 * x, 2e3 - 950 * z), {"ball_radius": z.min()}, "scale", 1 / 950),
        (MARKERS, {}, "marker", "balle"),
        (
            sheet("Frame,Time,net,,ball\n,,X1,Y1,X2,Y2", n, t, y, y, x, z).replace("ball", "b"),
            {},
            "marker",
            "b",
        ),
        (sheet("t,x,y,z", 1e3 * t, x, y, z), {}, "time_unit", "ms"),
        (sheet("t,x,z", t, x / 0.0254, z / 0.0254), {}, "unit", "in"),
        (sheet("", n, t, x, y, z), {}, "columns", "_,t,x,y,z"),
        (sheet("", x**0.5, x, z, t), {}, "columns", "_,x,z,t"),
        (sheet("when,along,aloft", t, x, z), {}, "columns", "t=when,x=along,z=aloft"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_what_is_ambiguous_names_the_option_that_settles_it(read, text, known, option, value):
    with pytest.raises(PitchfitError, match=f"--{option.replace('_', '-')}"):
        read(text, **known)
    ball = read(text, **known, **{option: value}).ball
    assert ball[["t", "x", "z"]].to_numpy() == pytest.approx(np.column_stack([t, x, z]), abs=1e-5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,x,y,z\n", "header but no rows"),
        ("t,z\n0,1\n0.1,about 2\n", "line 3: z is 'about 2'"),
        ("t,z\n0,0,1,5\n0,1,1,4\n", "line 2: it has 4 cells under 2 names"),
        ("t,x (m),z (cm)\n0,1,1\n0.1,1,1\n", "different units"),
        ("t,z\n0,1 m\n0.1,90 cm\n", "line 3: '90 cm' is in cm"),
        ("t,x,y,z,qw\n0,1,1,1,1\n", "lacks qx, qy, qz"),
    ],
)
def test_a_faulty_table_is_refused_by_its_cause(read, text, cause):
    with pytest.raises(PitchfitError, match=cause):
        read(text)


def test_episodes_keep_their_names_and_order(tmp_path):
    path = tmp_path / "tracks.csv"
    path.write_text("Episode;T;X;Y;Z\n07;0,2;2;0;1\n07;0,1;1;0;1\n#1;0;5;0;1\nTotal;0,3;8;0;3\n")
    tracks = read_tracks(path)
    assert {name: track.x.tolist() for name, track in tracks.items()} == {"07": [1, 2], "#1": [5]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,x,y\n0,1,1\n", "lacks z"),
        ("t,x,y,z\n0,1,1,nan\n", "line 2: z is 'nan'"),
        ("t,x,y,z\n#DIV/0!,1,1,1\n0,1,1,1\n", "line 2: t is '#DIV/0!'"),
        ("t,x,y,z\n0,1,1,1\n0,2,1,1\n", "line 3: .* two positions at t = 0"),
    ],
)
def test_episodes_are_never_guessed_at(tmp_path, text, cause):
    (tmp_path / "tracks.csv").write_text(text)
    with pytest.raises(PitchfitError, match=cause):
        read_tracks(tmp_path / "tracks.csv")
