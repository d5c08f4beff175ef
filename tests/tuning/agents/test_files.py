"""Only the tuned numbers of a team's file change, whatever its format and however it was saved."""

import pytest
from pydantic import TypeAdapter

from pitchfit.errors import PitchfitError
from pitchfit.tuning.agents.parameter_file import ParameterFile
from pitchfit.tuning.agents.parameters import Parameter, Range, select

# Each has @ where its one tuned number goes, and decoys that must stay.
FILES = [
    ("a.txt", "kick_x", "/*\nkick_x\t7\n*/\n# kick_x\t7\n//kick_x\t7\nkick_x\t\t@ \nkick_xy\t7"),
    ("a.txt", "step height", "step\t7\nstep height\t@\tmetres\n/*\nstep height\t7\n*/\n"),
    ("a.cfg", "gain", "gain @\ngains 7 7\n"),
    ("a.conf", "pose.1", "pose: 7, @, 7 // x, y, z\n"),
    ("a.ini", "kick.x", "; é\n[walk]\nx = 7\n[kick]\nx=@ ; was 7\nname = 7 up\n"),
    ("a.toml", "kick.left.at[0]", '[kick.left]\nat = [@, 7]\n"at 2" = 7\n'),
    ("a.yaml", "frames.1.hip", "# 踢球\nframes:\n- hip: 7\n- {knee: 7, hip: @}  # é\n"),
    ("a.yml", "right.kp", "left: &gains\n  kp: !!float @\nright:\n  <<: *gains\n  kd: 7\n"),
    ("a.yaml", "x", "note: |\n  x: 7\nkick:\n  x: '@'\n"),
    ("a.json", "kick.at[1]", '{\n\t"a \\"b": 7, // x\n\t"kick": {"at": [7,@,], "on": true}\n}'),
    ("a.xml", "kick.x", '<?xml version="1.0"?>\n<c><!-- <kick x="7"/> --><kick y="7" x="@"/></c>'),
    ("a.xml", "power", "<c>\n<p name='angle' value='7'/>\n<p name='power'> @ </p>\n</c>"),
    ("a.xml", "c/frame[1]/@t.0", '<c><frame t="7 7"/><frame if="a>b" t="@ 7"/></c>'),
]
SAVINGS = {
    "plain": str.encode,
    "Windows": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "Western": lambda text: text.encode("cp1252", errors="replace"),
    "Japanese": lambda text: text.replace("踢", "蹴、").encode("shift_jis", errors="replace"),
}


def selected(tmp_path, name, content, ranges):
    (path := tmp_path / name).write_bytes(content)
    file = ParameterFile.read(path)
    return file, select(file, TypeAdapter(dict[str, Range]).validate_python(ranges), "study.yaml")


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize(("name", "pattern", "text"), FILES)
def test_only_the_tuned_number_changes(tmp_path, name, pattern, text, save):
    file, found = selected(tmp_path, name, save(text.replace("@", "-1.5e-1")), {pattern: [-1, 1]})
    [(key, parameter)] = found.items()
    assert parameter.start == -0.15
    assert file.with_numbers({key: "0.25"}) == save(text.replace("@", "0.25"))


def test_a_template_is_filled_in_and_loses_its_suffix(tmp_path):
    text = b"double a = {{a = 1}}, b = {{ b }}, c = {{c=3}}, d = {{a}}; int m[1][2] = {{1, 2}};"
    ranges = {"a": {"within": 1}, "b": {"bounds": [0, 9], "start": 2}}
    file, found = selected(tmp_path, "kick.h.in", text, ranges)
    assert (found["a"].start, found["b"].start, file.written_as.name) == (1, 2, "kick.h")
    assert file.with_numbers({"a": "1.5", "b": "2.0"}) == (
        b"double a = 1.5, b = 2.0, c = 3, d = 1.5; int m[1][2] = {{1, 2}};"
    )


def test_patterns_relative_bounds_and_overrides(tmp_path):
    text = b"frames:\n- {t: 0.2, hip: -40, knee: 10, side: left}\n- {t: 0.4, hip: 20, knee: 0}\n"
    ranges = {
        "frames.*": {"within": 15, "bounds": [-50, 50]},
        "frames[*].t": {"times": [0.5, 2]},
        "frames.1.hip": {"within": "10%", "whole": True},
        "*.knee": "fixed",
    }
    found = selected(tmp_path, "kick.yaml", text, ranges)[1]
    assert {key: (each.low, each.high) for key, each in found.items()} == {
        "frames.0.t": (0.1, 0.4),
        "frames.0.hip": (-50, -25),
        "frames.1.t": (0.2, 0.8),
        "frames.1.hip": (18, 22),
    }


def test_numbers_are_written_so_that_any_loader_reads_them():
    fine, whole = Parameter(0, 0, -1e-5, 1e-5, False), Parameter(0, 0, -9, 9, True)
    assert [fine.text(x) for x in (2.5e-6, -1e-20)] == ["0.0000025", "0.0"]
    assert [whole.text(x) for x in (3.0, -0.0)] == ["3", "0"]


@pytest.mark.parametrize(
    ("name", "text", "ranges", "message"),
    [
        ("a.txt", "kick_x\t1", {"kik_x": [0, 2]}, "no number at kik_x; did you mean kick_x?"),
        ("a.txt", "\nx\tfar", {"x": [0, 2]}, "line 2: x is 'far', which is not a number"),
        ("a.txt", "x\t0,5", {"x": [0, 2]}, "it holds x.0 = 0, x.1 = 5"),
        ("a.txt", "x\t3", {"x": [0, 2]}, "x starts at 3, outside its bounds of 0 and 2"),
        ("a.txt", "x\t0", {"x": {"within": "5%"}}, "x starts at 0, which leaves it no range"),
        ("a.txt", "x\t0.5", {"x": {"within": 3, "whole": True}}, "not a whole number"),
        ("a.ini", "[a]\nx=1\n[b]\nx=1", {"x": [0, 2]}, "x could be a.x or b.x"),
        ("a.json", '{"x": 1\n"y": 2}', {"x": [0, 2]}, "line 2: not valid JSON"),
        ("a.xml", "<a>\n<x>1</a>", {"x": [0, 2]}, "line 2: not valid XML"),
        ("a.yaml", "a: &a [*a]", {"x": [0, 2]}, "nested too deeply"),
        ("a.h", "#define X 1", {"X": [0, 2]}, "make it a template"),
        ("a.h.in", "{{x}}", {"x": [0, 2]}, "x has no starting value"),
        ("a.h.in", "{{x=1}} {{y}}", {"x": [0, 2]}, "y is not tuned and has no value"),
    ],
)
def test_a_mistake_is_named(tmp_path, name, text, ranges, message):
    with pytest.raises(PitchfitError) as error:
        selected(tmp_path, name, text.encode(), ranges)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"comand": []}, "unknown key comand; did you mean command?"),
        ({"command": ["a", "{param}"]}, "did you mean params?"),
        ({"command": "a {params} > {result}"}, "without a shell"),
        ({"command": ["a", "{result}"]}, "would never see a candidate"),
        ({"command": ["a", "{params}", "{port}"]}, "it needs a server"),
        ({"server": "rcsssmj"}, 'pass the agent "{port}"'),
        ({"server": {"name": "rcsssmj", "ground_truth": True}}, "has no setting ground_truth"),
        ({"parameters": {"x": [1, 0]}}, "parameters.x: its bounds are 1 and 0; they must rise"),
        ({"goal": None}, "goal is missing"),
    ],
)
def test_a_mistake_in_the_study_is_named(study, keys, message):
    with pytest.raises(PitchfitError) as error:
        study(**keys)
    assert message in str(error.value)
