"""Walking episodes on the real server, through the `pitchfit agent` command as a user runs it."""

import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from pitchfit.errors import PitchfitError
from pitchfit.gait.episodes import Episode, Plan, Trace, load_traces
from pitchfit.servers.process import guarded
from pitchfit.servers.rcsssmj.launch import local_server


def share_out(episodes: Sequence[Episode], servers: int) -> list[list[int]]:
    """The episodes' indices for each server, so that all end at about the same time."""
    shares: list[list[int]] = [[] for _ in range(min(servers, len(episodes)))]
    for index in sorted(range(len(episodes)), key=lambda index: -episodes[index].seconds):
        min(shares, key=lambda share: sum(episodes[i].seconds for i in share)).append(index)
    return shares


def walk_on_server(
    config: Path,
    cycle: float,
    episodes: Sequence[Episode],
    shares: Sequence[Sequence[int]],
    logs: Sequence[Path] | None = None,
) -> list[Trace]:
    """Walk each share of the episodes on a server of its own, which writes its entry of `logs`."""
    with ExitStack() as stack, ThreadPoolExecutor(len(shares)) as threads:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pitchfit-")))
        starting = [
            threads.submit(stack.enter_context, local_server(log=logs[number] if logs else None))
            for number in range(len(shares))
        ]
        agents = []
        for number, share in enumerate(shares):
            server = starting[number].result()
            plan, trace = folder / f"{number}.json", folder / f"{number}.csv"
            Plan(episodes=tuple(episodes[index] for index in share)).save(plan)
            command = [sys.executable, "-m", "pitchfit", "agent", str(config.absolute())]
            command += ["--host", server.host, "--port", str(server.agent_port)]
            command += ["--plan", str(plan), "--trace", str(trace)]
            agents.append((stack.enter_context(guarded(command)), trace))
        traces: dict[int, Trace] = {}
        for (agent, trace), share in zip(agents, shares, strict=True):
            if agent.wait():
                raise PitchfitError(f"`pitchfit agent` failed: {agent.last_words()}")
            traces |= zip(share, load_traces(trace, cycle), strict=True)
    return [traces[index] for index in range(len(episodes))]
