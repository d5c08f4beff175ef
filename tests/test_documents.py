import json
from typing import Literal

import pytest

from pitchfit import files
from pitchfit.documents import Document, read_yaml
from pitchfit.errors import PitchfitError


class Pitch(Document):
    kind: Literal["pitch"] = "pitch"
    length: float


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_document_opens_as_editors_save_it(tmp_path, encoding):
    path = tmp_path / "pitch.json"
    Pitch(length=30).save(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert Pitch.load(path) == Pitch(length=30)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2 is newer"),
        ({"format": "1"}, "whole number"),
        ({"kind": "ball"}, "a 'ball' file; a 'pitch' file is needed"),
        ({"lenght": 1}, "unknown key lenght; did you mean length"),
        ({"length": float("nan")}, "length is nan"),
    ],
)
def test_a_wrong_document_is_refused_by_name(tmp_path, change, message):
    path = tmp_path / "pitch.json"
    path.write_text(json.dumps({"kind": "pitch", "format": 1, "length": 30} | change))
    with pytest.raises(PitchfitError, match=message) as refusal:
        Pitch.load(path)
    assert str(path) in str(refusal.value)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "config.json"
    files.write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), files.atomic_path(path) as temporary:
        temporary.write_text("ne")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


@pytest.mark.parametrize("name", ["é", "Köln", "°", "€5", "“q”", "Ünïcödé", "\xa0"])
@pytest.mark.parametrize("saved_as", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "layout", ["t,x,{0}\n0,1,2\n", "t;x;y\n" + "0,1;0,22;{0}\n" * 300], ids=["short", "long"]
)
def test_short_western_text_is_read_and_can_be_written_back(name, saved_as, layout):
    text = layout.format(name)
    content = ("\ufeff" * saved_as.startswith("utf-16") + text).encode(saved_as)
    assert files.decode(content) == text
    assert content.decode(codec := files.encoding(content)).encode(codec) == content


MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{', '.join([f'*a{n}'] * 9)}]}}\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed: 0x" + "f" * 5000, "too many digits"),
        ('seed: !!int ""', "not valid YAML"),
        (MERGES, "its aliases"),
    ],
    ids=["digits", "tag", "merges"],
)
def test_odd_yaml_is_refused_by_its_cause(tmp_path, text, cause):
    (tmp_path / "odd.yaml").write_text(text)
    with pytest.raises(PitchfitError, match=cause):
        read_yaml(tmp_path / "odd.yaml")
