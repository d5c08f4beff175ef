"""Every parser on damaged copies of a good file. FUZZ_ROUNDS=20000 makes it a real search."""

import bz2
import gzip
import io
import lzma
import os
import random
import re
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.logs import read_logs, read_tracks, save_tables
from tests.logs import made

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 40))
WORDS = [
    *b"( ) (( )) (nd (SLT nan inf -inf 1e999 1e-999 1e300 -1 0 99999999999999999999".split(),
    *b'[ ] { } " , ; . - e # = % 1,5 00:00:01 t x mm'.split(),
    *[b"", b" ", b"\n", b"\r", b"\t", b"\0", b"\xff", "²".encode(), "٣".encode()],
]


def _stored(method):
    content = io.BytesIO()
    getattr(pd.DataFrame(dict(zip("txyz", made.throw(seconds=0.4), strict=True))), method)(content)
    return content.getvalue()


def _zip():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.log"), made.simspark(), zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("b.rcg"), made.rcg(), zipfile.ZIP_LZMA)
    return content.getvalue()


def _tar():
    content, log = io.BytesIO(), made.rcg(made.roll(3)).encode()
    with tarfile.open(fileobj=content, mode="w") as archive:
        member = tarfile.TarInfo("long" * 30)
        member.size = len(log)
        archive.addfile(member, io.BytesIO(log))
    return content.getvalue()[:2560]


def _tracks():
    t, x, y, z = made.throw(30, 0.7)
    return made.sheet("episode,t,x,y,z,qw,qx,qy,qz", "a", t, x, y, z, "1", "0", "0", "0").encode()


SEEDS = {
    **{name: lambda write=write: write().encode() for name, write in made.WRITERS.items()},
    "robot": lambda: made.simspark(made.roll(3), team="Reds").encode(),
    "agent": lambda: made.agent().encode(),
    "tracks": _tracks,
    "bare": lambda: made.sheet("", *made.throw(30, 0.5)[::3], separator=" ").encode(),
    "markers": lambda: made.sheet(
        "Trajectories\n30\n;ball;;net\nFrame;X;Y;X;Y\n;cm;cm;cm;cm",
        range(15),
        *100 * np.array(made.throw(30, 0.5))[[1, 3, 1, 2]],
        separator=";",
    ).encode(),
    "xlsx": lambda: _stored("to_excel"),
    "parquet": lambda: _stored("to_parquet"),
    "gz": lambda: gzip.compress(made.simspark().encode(), mtime=0),
    "bz2": lambda: bz2.compress(made.rcg().encode()),
    "xz": lambda: lzma.compress(made.replay().encode(), preset=0),
    "zip": _zip,
    "tar": _tar,
}


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at = rng.randrange(len(content) + 1)
        end = at + rng.choice([0, 1, 3, 20, 200])
        words = list(re.finditer(rb"[\w.+-]+", content))
        kind = rng.randrange(12)
        if kind < 5 and words:
            word = rng.choice(words)
            if kind == 0:
                content = content.replace(word[0], rng.choice(WORDS))
            else:
                content = content[: word.start()] + rng.choice(WORDS) + content[word.end() :]
        elif kind < 7:
            content = content[:at] + rng.choice(WORDS) + content[end:]
        elif kind < 9:
            content = content[:at] + rng.randbytes(1) + content[at + 1 :]
        elif kind == 9:
            content = content[:at]
        else:
            lines = content.split(b"\n")
            lines.insert(rng.randrange(len(lines)), rng.choice(lines))
            content = b"\n".join(lines)
    return content


def check_sound(path):
    """The file gives sound tables or a message, and nothing else."""
    batch = read_logs(path)
    assert batch.logs or batch.failures
    for log in batch.logs:
        for rows in (log.ball, log.robots):
            assert all(np.isfinite(rows[name].to_numpy()).all() for name in "txyz")
        steps = np.diff(log.ball.t.to_numpy())[np.diff(log.ball.run.to_numpy()) == 0]
        assert (steps > 0).all()
    return batch


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_damage_gives_sound_tables_or_a_message(name, tmp_path):
    seed, path = SEEDS[name](), tmp_path / "file"
    path.write_bytes(seed)
    assert not check_sound(path).failures
    for number in range(ROUNDS):
        path.write_bytes(damaged(seed, random.Random(f"{name} {number}")))
        batch = check_sound(path)
        if number % 20 == 0:
            save_tables(batch.logs, tmp_path / "tables")
        if name == "tracks":
            try:
                tracks = read_tracks(path)
            except PitchfitError:
                continue
            assert all((np.diff(track.t) > 0).all() for track in tracks.values())
