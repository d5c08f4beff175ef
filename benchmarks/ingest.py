"""Speed and memory of `pitchfit ingest`, as a whole process and as ratios within one run.

    python benchmarks/ingest.py [--megabytes 1000] [--sample MATCH.log] [--only plain]

The default match is a stand-in: the sample walk with its robot copied 22 times. It exits with 1
if a target is missed. The targets are in wall time, so run it on an idle machine.
"""

import argparse
import bz2
import gzip
import lzma
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rcsssmj.utils.sexpression import SExpression

WALK = Path(__file__).parents[1] / "data/raw/simspark-nao/walk_ut.sparkmonitor.log.xz"
CODECS = {"gzip": (gzip, 1), "xz": (lzma, 1), "bzip2": (bz2, 0.4)}
"""Each with the share of --megabytes that it gets."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: object) -> Cost:
    # A child's peak memory starts from its parent's, so a small process stands between.
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *map(str, command)])
    seconds, cpu_seconds, peak = map(float, printed.split())
    return Cost(seconds, cpu_seconds, peak / 1e6 * (1 if sys.platform == "darwin" else 1024))


def ingest(*logs: Path, out: Path | None = None) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return measure(sys.executable, "-m", "pitchfit", "ingest", *logs, "--out", out or scratch)


def crowded(lines: list[bytes]) -> Iterator[bytes]:
    """Each line with its last top-level node, the robot, as two teams of eleven."""
    for line in lines:
        depth = 0
        for bracket in reversed(list(re.finditer(rb"[()]", line[:-1]))):
            depth += 1 if bracket[0] == b")" else -1
            if depth == 0:
                break
        robot = line[bracket.start() : -1]
        players = (
            robot.replace(b"matNum2", b"matNum%d" % unum).replace(b"matLeft", side)
            for side in (b"matLeft", b"matRight")
            for unum in range(1, 12)
        )
        yield line[: bracket.start()] + b"".join(players) + b")"


def match_sample(path: Path | None) -> bytes:
    if path:
        return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    lines = lzma.decompress(WALK.read_bytes()).splitlines()
    first = next(i for i in range(600, len(lines)) if b"(RSG" in lines[i])
    return b"\n".join(crowded(lines[first : first + 300])) + b"\n"


def repeat(piece: bytes, count: int, path: Path) -> Path:
    with path.open("wb") as stream:
        for _ in range(count):
            stream.write(piece)
        stream.flush()
        os.fsync(stream.fileno())
    return path


def parser_rate(sample: bytes) -> tuple[float, float]:
    """Bytes a second of rcsssmj's own parser, in wall time and in CPU time."""
    lines = sample[len(sample) // 2 :][:5_000_000].split(b"\n")[1:-1]
    wall, cpu = time.perf_counter(), time.process_time()
    for line in lines:
        SExpression.from_array(line)
    size = sum(map(len, lines))
    return size / (time.perf_counter() - wall), size / (time.process_time() - cpu)


def check(name: str, value: float, at_least: float = 0, at_most: float = float("inf")) -> bool:
    met = at_least <= value <= at_most
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"{name:58} {value:8.2f}  {target:14} {'met' if met else 'MISSED'}", flush=True)
    return met


def plain(sample: bytes, count: int, folder: Path) -> list[bool]:
    few = max(count // 10, 1)
    small = repeat(sample, few, folder / "small.log")
    large = repeat(sample, 10 * few, folder / "large.log")
    usual = ingest(small)
    before, cost, after = (
        parser_rate(sample),
        ingest(large, out=folder / "out"),
        parser_rate(sample),
    )
    wall_rate, cpu_rate = (before[0] + after[0]) / 2, (before[1] + after[1]) / 2
    size = large.stat().st_size
    print(
        f"{size / 1e6:.0f} MB in {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} CPU s); the parser "
        f"reads {wall_rate / 1e6:.1f} MB/s; "
        f"ratio in CPU time {size / cost.cpu_seconds / cpu_rate:.0f}"
    )
    one_more = ingest(large, WALK, out=folder / "out")
    large.unlink()
    print(f"adding a small log to those tables takes {one_more.seconds:.1f} s")
    return [
        check("speed over rcsssmj.utils.sexpression", size / cost.seconds / wall_rate, at_least=50),
        check("peak memory, MB", cost.megabytes, at_most=600),
        check("time at ten times the data", cost.seconds / usual.seconds, at_most=10),
        check("memory at ten times the data", cost.megabytes / usual.megabytes, at_most=1.25),
    ]


def packed(name: str, sample: bytes, count: int, folder: Path) -> list[bool]:
    codec, share = CODECS[name]
    path = repeat(codec.compress(sample), max(round(count * share), 1), folder / name)
    script = (
        f"import sys, {codec.__name__} as codec\n"
        "stream = codec.open(sys.argv[1])\nwhile stream.read(2**22): pass"
    )
    alone, cost = measure(sys.executable, "-c", script, path), ingest(path)
    print(
        f"{name}: {alone.seconds:.1f} s to decompress, {cost.seconds:.1f} s to ingest "
        f"({alone.cpu_seconds:.1f} and {cost.cpu_seconds:.1f} CPU s)"
    )
    return [check(f"speed over {name} alone", alone.seconds / cost.seconds, at_least=0.8)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--sample", type=Path, help="a match to repeat, plain or .xz")
    parser.add_argument("--only", choices=["plain", *CODECS])
    arguments = parser.parse_args()
    sample = match_sample(arguments.sample)
    count = max(round(arguments.megabytes * 1e6 / len(sample) / 10), 1) * 10
    if (load := os.getloadavg()[0]) > 1:
        print(f"the load is {load:.1f}, so other work will blur these times")
    ingest(WALK)  # Compiles the scanner, once for an installation.
    parts = {"plain": plain, **{name: partial(packed, name) for name in CODECS}}
    chosen = [parts[arguments.only]] if arguments.only else parts.values()
    with tempfile.TemporaryDirectory() as folder:
        results = [met for part in chosen for met in part(sample, count, Path(folder))]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
