"""Seven players on an rcssservermj with its default flags, which does not wait for them.

    python benchmarks/team.py [CONFIG] [--seconds 120]

The team's CPU time for a cycle is set against the cycle's length. It exits with 1 if that ratio is
over a half, or if the team did not play. The server runs in real time, so use an idle machine.
"""

import argparse
import sys
import time
from pathlib import Path

from pitchfit.agent.soccer.team import LINE_UP, team_on, warm_up
from pitchfit.cli.playing import load_kit
from pitchfit.evaluation.play.match import Side, kick_off
from pitchfit.platforms import platform_of
from pitchfit.servers.rcsssmj.launch import local_server

PLAYERS, LARGEST_RATIO = 7, 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, default="models/rcsssmj-t1/agent.json")
    parser.add_argument("--seconds", type=float, default=120)
    arguments = parser.parse_args()
    warm_up(kit := load_kit(arguments.config))
    with (
        local_server(field="fifa7vs7", realtime=True) as server,
        team_on(kit, server.host, server.agent_port, "pitchfit", LINE_UP[:PLAYERS]) as team,
    ):
        kick_off(team, platform_of(kit.walk), server)
        start, cpu, wall = team.percept.time, time.process_time(), time.monotonic()
        team.play(arguments.seconds)
        played, side = team.percept.time - start, Side.of(team)
        ratio, pace = (time.process_time() - cpu) / played, played / (time.monotonic() - wall)
    kicks, falls = (sum(getattr(x, name) for x in side.players) for name in ("kicks", "falls"))
    print(
        f"{played:.0f} s at {pace:.2f} of real time: "
        f"{side.goals} goals, {kicks} kicks, {falls} falls"
    )
    print(f"the team's CPU time: {ratio:.2f} of a cycle, or {1000 * ratio * kit.walk.cycle:.1f} ms")
    return int(ratio > LARGEST_RATIO or not kicks)


if __name__ == "__main__":
    sys.exit(main())
