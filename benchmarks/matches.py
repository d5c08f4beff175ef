"""Time and page size of `pitchfit analyse` on a full 11-a-side match, against `pitchfit ingest`.

    python benchmarks/matches.py [--sample MATCH.log] [--seconds 600]

The default match is a stand-in: 33 s of a real 2-a-side game, with its robots copied to 22 places,
and looped. It exits with 1 if a target is missed. One is in wall time, so use an idle machine.
"""

import argparse
import lzma
import re
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice, pairwise
from pathlib import Path

from ingest import check, ingest, measure

GAME = Path(__file__).parents[1] / "tests/data/simspark/goal_and_foul.log.xz"
ROBOTS, INTERVAL = 4, 0.2
TRANSFORM = re.compile(rb"(\(SLT(?: [^ ()]+){13}) ([^ ()]+)")


def last_nodes(line: bytes, count: int) -> tuple[int, list[bytes]]:
    """Where the scene's last top-level nodes start, and each of them."""
    depth, edges = 0, [len(line) - 1]
    for bracket in reversed(list(re.finditer(rb"[()]", line[:-1]))):
        depth += 1 if bracket[0] == b")" else -1
        if depth == 0 and len(edges) <= count:
            edges.insert(0, bracket.start())
    return edges[0], [line[start:end] for start, end in pairwise(edges)]


def crowded(line: bytes) -> bytes:
    start, robots = last_nodes(line, ROBOTS)
    copies = []
    for number in range(22):
        side, unum = (b"matLeft", b"matRight")[number // 11], number % 11 + 1
        own = re.sub(rb"matNum\d+", b"matNum%d" % unum, robots[2 * (number // 11) + unum % 2])
        shift = 0.0 if unum <= 2 else 1.5 * (unum // 2) * (-1) ** unum
        copies.append(moved(re.sub(rb"mat(Left|Right)", side, own), shift))
    return line[:start] + b"".join(copies) + b")"


def moved(robot: bytes, shift: float) -> bytes:
    """Along y. A robot's first transform in a full frame is its parts' parent."""

    def shifted(found: re.Match[bytes]) -> bytes:
        return b"%s %g" % (found[1], float(found[2]) + shift)

    return TRANSFORM.sub(shifted, robot, count=1) if b"TRF" in robot else robot


def looped(seconds: float) -> Iterator[bytes]:
    lines = [crowded(line) for line in lzma.decompress(GAME.read_bytes()).splitlines()]
    for frame, line in enumerate(islice(cycle(lines), round(seconds / INTERVAL))):
        yield re.sub(rb"\(time [^)]*\)", b"(time %g)" % (frame * INTERVAL), line, count=1) + b"\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sample", type=Path, help="a match of your own")
    parser.add_argument("--seconds", type=float, default=600)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not (log := arguments.sample):
            with (log := Path(folder, "match.log")).open("wb") as stream:
                stream.writelines(looped(arguments.seconds))
        command = sys.executable, "-m", "pitchfit", "analyse", log, "--out", folder
        measure(*command)  # Compiles the kernels, once for an installation.
        read, analysed = ingest(log), measure(*command)
        events = Path(folder, "events.csv").read_bytes().count(b"\n") - 1
        print(f"{log.stat().st_size / 1e6:.0f} MB with {events} events")
        for name, cost in (("ingest", read), ("analyse", analysed)):
            print(f"{name}: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} CPU s)")
        share = analysed.seconds / (2 * read.seconds + 10)
        in_cpu_time = analysed.cpu_seconds / (2 * read.cpu_seconds + 10)
        results = [
            check("CPU time over twice the ingest's plus 10 s", in_cpu_time, at_most=1),
            check("time over twice the ingest's plus 10 s", share, at_most=1),
            check("page, MB", Path(folder, "report.html").stat().st_size / 1e6, at_most=15),
        ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
