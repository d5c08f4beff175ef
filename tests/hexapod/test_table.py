import numpy as np
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.hexapod.setup import Setup
from pitchfit.hexapod.simulation import simulate
from pitchfit.hexapod.table import COLUMNS, read_run, write_run


@pytest.fixture(scope="module")
def motion():
    return simulate(Setup(), 2).logged(20)


@pytest.fixture
def saved(motion, tmp_path):
    """The run, written again with its lines changed."""

    def save(change, encoding="utf-8"):
        path = tmp_path / "run.csv"
        write_run(motion, path)
        path.write_bytes("\r\n".join(change(path.read_text().splitlines())).encode(encoding))
        return path

    return save


def with_header(lines, old, new):
    return [lines[0].replace(old, new), *lines[1:]]


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda lines: lines, "utf-8-sig"),
        (lambda lines: [line.replace(",", ";").replace(".", ",") for line in lines], "cp1252"),
        (lambda lines: ["Run 3", "", *(line.replace(",", "\t") for line in lines)], "utf-16"),
        (lambda lines: [",".join(line.upper().split(",")[::-1]) for line in lines], "utf-8"),
        (lambda lines: with_header(lines, "_leg", " Leg (rad)"), "utf-8"),
        (lambda lines: with_header(lines, "t,x,", "Time [s],x (m),"), "utf-8"),
        (lambda lines: [lines[0], *lines[:0:-1]], "utf-8"),
        (lambda lines: [*lines[:5], *lines[4:]], "utf-8"),
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(motion, saved, change, encoding):
    read = read_run(saved(change, encoding)).motion
    for part in COLUMNS:
        assert getattr(read, part) == pytest.approx(getattr(motion, part), abs=1e-6)


def test_units_in_the_header_are_converted(motion, saved):
    read = read_run(saved(lambda lines: with_header(lines, "_foot", "_foot (cm)"))).motion
    assert read.feet == pytest.approx(motion.feet / 100, abs=1e-7)
    read = read_run(saved(lambda lines: with_header(lines, "_leg", "_leg [deg]"))).motion
    assert read.legs == pytest.approx(np.radians(motion.legs), abs=1e-7)


def test_a_cut_last_row_is_left_out_with_a_warning(motion, saved):
    run = read_run(saved(lambda lines: [*lines[:-1], lines[-1][:30]]))
    assert len(run.motion.t) == len(motion.t) - 1
    assert "line 42" in run.warnings[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: [], "empty"),
        (lambda lines: with_header(lines, "rm_foot", "other"), "lacks rm_foot"),
        (lambda lines: with_header(lines, "head_roll", "yaw"), "two columns named yaw"),
        (lambda lines: with_header(lines, "lf_leg", "lf_leg (cm)"), "lf_leg is in 'cm'"),
        (lambda lines: lines + lines[1:], "line 43.*one run a file"),
        (lambda lines: lines[:4], "3 complete rows"),
        (lambda lines: [line.replace(",0.2", ",15.2") for line in lines], "radians, not degrees"),
    ],
)
def test_a_bad_table_is_refused_by_its_cause(saved, change, cause):
    with pytest.raises(PitchfitError, match=cause):
        read_run(saved(change))
