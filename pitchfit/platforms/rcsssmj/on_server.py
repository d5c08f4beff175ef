"""Walking episodes on the real server, through the `pitchfit agent` command as a user runs it."""

import math
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from pitchfit.agent.walking import JUMP
from pitchfit.errors import PitchfitError
from pitchfit.gait.config import WalkConfig, WalkFile
from pitchfit.gait.episodes import Episode, Plan, Trace, load_traces
from pitchfit.platforms.rcsssmj.record import Rcsssmj
from pitchfit.platforms.record import Where
from pitchfit.servers.address import Address
from pitchfit.servers.process import guarded


def share_out(episodes: Sequence[Episode], servers: int) -> list[list[int]]:
    """The episodes' indices for each server, so that all end at about the same time."""
    shares: list[list[int]] = [[] for _ in range(min(servers, len(episodes)))]
    for index in sorted(range(len(episodes)), key=lambda index: -episodes[index].seconds):
        min(shares, key=lambda share: sum(episodes[i].seconds for i in share)).append(index)
    return shares


def walk_through_agent(
    walk: WalkConfig, episodes: Sequence[Episode], where: Where, servers: int
) -> list[Trace]:
    """On the server at an address, or shared out among that many private ones."""
    address = where if isinstance(where, Address) else None
    with tempfile.TemporaryDirectory(prefix="pitchfit-") as folder:
        WalkFile(walk=walk).save(path := Path(folder, "walk.json"))
        shares = share_out(episodes, 1 if address else servers)
        traces = walk_on_server(path, walk.cycle, episodes, shares, walk=walk, address=address)
    if address and not all(map(_was_beamed, episodes, traces)):
        raise PitchfitError(
            f"the server at {address.host}:{address.agent_port} did not beam the robot, "
            "which it does only before kick-off; restart it"
        )
    return traces


def _was_beamed(episode: Episode, trace: Trace) -> bool:
    """The server chooses the half."""
    (x, y), (asked_x, asked_y) = trace.poses[0, :2], episode.start[:2]
    return math.dist((abs(x), y), (abs(asked_x), asked_y)) < JUMP


def walk_on_server(
    config: Path,
    cycle: float,
    episodes: Sequence[Episode],
    shares: Sequence[Sequence[int]],
    logs: Sequence[Path] | None = None,
    *,
    walk: WalkConfig | None = None,
    address: Address | None = None,
) -> list[Trace]:
    """Walk each share of the episodes on a server of its own, which writes its entry of `logs`."""
    with ExitStack() as stack:
        enter, agents = stack.enter_context, []
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="pitchfit-")))
        for number, share in enumerate(shares):
            server = address or enter(Rcsssmj().serve(walk, log=logs[number] if logs else None))
            plan, trace = folder / f"{number}.json", folder / f"{number}.csv"
            Plan(episodes=tuple(episodes[index] for index in share)).save(plan)
            command = [sys.executable, "-m", "pitchfit", "agent", str(config.absolute())]
            command += ["--host", server.host, "--port", str(server.agent_port)]
            command += ["--plan", str(plan), "--trace", str(trace)]
            agents.append((enter(guarded(command)), trace))
        traces: dict[int, Trace] = {}
        for (agent, trace), share in zip(agents, shares, strict=True):
            if agent.wait():
                raise PitchfitError(f"`pitchfit agent` failed: {agent.last_words()}")
            traces |= zip(share, load_traces(trace, cycle), strict=True)
    return [traces[index] for index in range(len(episodes))]
