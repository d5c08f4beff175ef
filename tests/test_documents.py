import json
from typing import Literal

import pytest

from pitchfit import files
from pitchfit.documents import Document
from pitchfit.errors import PitchfitError


class Pitch(Document):
    kind: Literal["pitch"] = "pitch"
    length: float


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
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
