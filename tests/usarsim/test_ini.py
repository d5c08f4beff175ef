import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchfit.errors import PitchfitError
from pitchfit.recording.reposition import RepositionRule
from pitchfit.usarsim.ini import BallSection, read_section, write_section

INI = """\
; Café field
[USARBot.ERS]
frontierX=1
Sensors=(ItemClass=class'USARBot.IRSensor')
Sensors=(ItemClass=class'USARBot.IRSensor')

[usarbot.soccerball]
EnableReposition=false
  inRepositionTime = 7.500000\t; seconds
;movementTolerance=99
targetPos=(X=1, Y=-2.5, Z=12)
msgTimer=0.2

; the next robot
[USARBot.P2AT]
inRepositionTime=3
"""
SETTINGS = BallSection(enableReposition=False, inRepositionTime=7.5, targetPos=(1, -2.5, 12))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "USARBot.ini"


def test_the_defaults_are_the_manuals():
    assert BallSection().text() == (
        "[USARBot.SoccerBall]\nenableReposition=True\noutRepositionTime=1\ninRepositionTime=10\n"
        "movementTolerance=5\nfrontierX=700\nfrontierY=500\ntargetPos=(X=0,Y=0,Z=10)\n"
    )
    assert BallSection().rule() == RepositionRule()
    assert BallSection().rule(units_per_metre=50).frontier_x == 14


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp1252"),
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_only_the_changed_values_bytes_change(path, end, mark, encoding):
    def saved(text):
        return mark + text.replace("\n", end).encode(encoding)

    path.write_bytes(saved(INI))
    assert read_section(path) == SETTINGS
    write_section(path, {"inRepositionTime": 7.5, "enableReposition": False})
    assert path.read_bytes() == saved(INI)
    write_section(path, {"inRepositionTime": 2, "movementTolerance": 0.5})
    expected = INI.replace("7.500000", "2").replace("=0.2\n", "=0.2\nmovementTolerance=0.5\n")
    assert path.read_bytes() == saved(expected)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b"[USARBot.SoccerBall]\r\nfrontierX=9\r\n"),
        (b"[A]\nb=1", b"[A]\nb=1\n[USARBot.SoccerBall]\nfrontierX=9\n"),
        (b"[USARBot.SoccerBall]\nfrontierX=\n", b"[USARBot.SoccerBall]\nfrontierX=9\n"),
        (
            b"[USARBot.SoccerBall]\nfrontierX=1\n[A]\n[USARBot.SoccerBall]\nFRONTIERX=x",
            b"[USARBot.SoccerBall]\nfrontierX=9\n[A]\n[USARBot.SoccerBall]\nFRONTIERX=9",
        ),
    ],
)
def test_what_is_missing_is_added_and_every_repeat_is_set(path, before, after):
    if before is not None:
        path.write_bytes(before)
    write_section(path, {"frontierX": 9})
    assert path.read_bytes() == after


tenths = st.integers(1, 10**5).map(lambda n: n / 10)


@given(
    st.builds(
        BallSection,
        enableReposition=st.booleans(),
        inRepositionTime=tenths,
        movementTolerance=tenths,
        targetPos=st.tuples(tenths, tenths.map(lambda y: -y), tenths),
    ),
    st.binary().map(lambda other: b"[Other]\n" + other.replace(b"\0", b"")),
)
def test_any_section_reads_back_after_any_other_bytes(tmp_path_factory, section, other):
    path = tmp_path_factory.mktemp("ini") / "USARBot.ini"
    path.write_bytes(other)
    write_section(path, dict(section))
    assert read_section(path) == section
    assert path.read_bytes().startswith(other)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inRepositionTime=1,5", "a number"),
        ("inRepositionTime=0", "greater than 0"),
        ("frontierX=nan", "a number"),
        ("enableReposition=maybe", "True or False"),
        ("targetPos=(X=0,Y=0)", "X=0,Y=0,Z=10"),
        ("frontierY=2", "another value on line 2"),
    ],
)
def test_a_bad_value_is_named_with_its_line(path, line, cause):
    path.write_text(f"[USARBot.SoccerBall]\nfrontierY=1\n{line}\n")
    with pytest.raises(PitchfitError, match=f"USARBot.ini, line 3: .*{cause}"):
        read_section(path)


def test_a_link_and_the_files_mode_are_kept(path):
    path.write_bytes(INI.encode())
    path.chmod(0o640)
    link = path.with_name("link.ini")
    link.symlink_to(path)
    write_section(link, {"frontierX": 9})
    assert link.is_symlink()
    assert (read_section(path).frontierX, path.stat().st_mode & 0o777) == (9, 0o640)


def test_the_command_sets_values_and_prints_vt(cli, path):
    path.write_bytes(INI.encode())
    outcome = cli("usarsim", "ini", path, "--set", "inrepositiontime=2", "--set", "targetPos=0,0,9")
    assert "targetPos=(X=0,Y=0,Z=9)" in outcome.out
    assert "Vt = 2.5 uu/s = 0.01 m/s" in outcome.out


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("frontier=1", "did you mean frontier"),
        ("frontierX", "KEY=VALUE"),
        ("frontierX=-1", "than 0"),
    ],
)
def test_one_bad_assignment_changes_nothing(cli, path, assignment, cause):
    path.write_bytes(INI.encode())
    outcome = cli("usarsim", "ini", path, "--set", "frontierY=3", "--set", assignment)
    assert (outcome.code, cause in outcome.err) == (1, True)
    assert path.read_bytes() == INI.encode()
