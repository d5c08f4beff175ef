"""Compression, archives, batches and the limits."""

import bz2
import gzip
import hashlib
import io
import lzma
import tarfile
import zipfile

import pandas as pd
import pytest

from pitchfit.errors import PitchfitError
from pitchfit.logs import read_logs
from pitchfit.logs.sources import limits
from tests.logs import made

LOG = made.simspark().encode()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, member in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(member)
            archive.addfile(entry, io.BytesIO(member))
    return content.getvalue()


PACKED = {
    "gz": gzip.compress(LOG),
    "bz2": bz2.compress(LOG),
    "xz": lzma.compress(LOG),
    "gz in two members": gzip.compress(LOG[:500]) + gzip.compress(LOG[500:]),
    "zip from a Mac": zipped({"a.log": LOG, "__MACOSX/._a.log": b"\0", ".DS_Store": b"\0"}),
    "tar.gz": gzip.compress(tarred({"./logs/a.log": LOG})),
    "xz in a zip in a tar": tarred({"a.zip": zipped({"a.xz": lzma.compress(LOG)})}),
}


@pytest.mark.parametrize("name", PACKED)
def test_packing_changes_nothing(read, name):
    log = read(PACKED[name])
    pd.testing.assert_frame_equal(log.ball.drop(columns="log"), read(LOG).ball.drop(columns="log"))
    assert not log.warnings


@pytest.mark.parametrize("content", [LOG, PACKED["xz"]], ids=["plain", "xz"])
def test_the_hash_is_that_of_the_file(read, content):
    assert read(content).sha256 == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("codec", [gzip, lzma])
def test_a_cut_download_gives_what_came_and_a_damaged_one_is_refused(read, codec):
    content = codec.compress(made.simspark(made.roll(2000)).encode())
    log = read(content[: len(content) // 2])
    assert 500 < len(log.ball) < 1500 and "cut off" in log.warnings[0]
    with pytest.raises(PitchfitError, match="damaged"):
        read(content[:999] + b"oops" + content[1003:])


def test_a_folder_counts_duplicates_once_and_goes_on_past_a_bad_file(tmp_path):
    contents = {
        "a/match.log": LOG,
        "a/match.launches.csv": b"x,y,z\n1,2,3\n",
        "b/match.log": made.rcg().encode(),
        "bad.log": b"",
        "copy.gz": gzip.compress(LOG.replace(b"\n", b"\r\n")),
        "season.zip": zipped({"1.txt": "Dear team", "2.rpl3d": made.replay()}),
    }
    for name, content in contents.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    batch = read_logs([tmp_path, tmp_path / "a/match.log", tmp_path / "absent"])
    assert [log.name for log in batch.logs] == ["a/match.log", "b/match.log", "season.zip/2.rpl3d"]
    assert batch.duplicates == ["copy.gz: the same log as a/match.log; it counts once"]
    for failure, name in zip(batch.failures, ["bad.log", "zip/1.txt", "absent"], strict=True):
        assert name in failure


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_member_lands_nowhere(tmp_path, pack, cli, monkeypatch):
    inner = tmp_path / "inner"
    inner.mkdir()
    monkeypatch.chdir(inner)
    (inner / "logs").write_bytes(pack({"../up.log": LOG, f"{tmp_path}/x": made.rcg().encode()}))
    assert cli("ingest", "logs", "--out", "out").code == 0
    assert pd.read_parquet("out/ball.parquet").log.nunique() == 2
    assert [path.name for path in tmp_path.iterdir()] == ["inner"]
    assert sorted(path.name for path in inner.iterdir()) == ["logs", "out"]


def test_a_line_past_the_limit(read):
    with pytest.raises(PitchfitError, match="line of over 16 MiB"):
        read(LOG + b"(" + b"1" * limits.LINE_BYTES)


def test_nesting_past_the_limit(read):
    with pytest.raises(PitchfitError, match="line 13: it is nested over 128 deep"):
        read(LOG + b"(nd" * 100_000)


def test_a_scene_past_the_limit(read):
    with pytest.raises(PitchfitError, match="over 50000 nodes"):
        read(made.spark_line(0, (0, 0, 0), full=True, robots="(nd)" * limits.NODES))


def test_wrappers_past_the_limit(read):
    content = LOG
    for _ in range(limits.WRAPPERS):
        content = gzip.compress(content)
    assert len(read(content).ball) == 12
    with pytest.raises(PitchfitError, match="layers deep"):
        read(gzip.compress(content))


def test_expansion_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", 2**20)
    with pytest.raises(PitchfitError, match="decompresses to over"):
        read(bz2.compress(LOG + b" " * 15_000_000))


def test_members_and_cells_past_their_limits(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MEMBERS", 1)
    monkeypatch.setattr(limits, "TABLE_CELLS", 100)
    (tmp_path / "many").write_bytes(zipped({"a": LOG, "b": LOG}))
    assert "over 1 files" in read_logs(tmp_path / "many").failures[0]
    with pytest.raises(PitchfitError, match="over 100 cells"):
        read(made.sheet("t,x,y,z", *made.throw()))


def test_an_archive_of_files_that_are_no_logs_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FAILURES", 5)
    (tmp_path / "photos.tar").write_bytes(tarred({f"{n}.txt": b"no log" for n in range(30)}))
    failures = read_logs(tmp_path / "photos.tar").failures
    assert len(failures) == 6
    assert "over 5 of its files cannot be read" in failures[-1]
