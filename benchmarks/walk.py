"""The walk's speed targets: `python benchmarks/walk.py [rollout] [workers] [agent]`.

`workers` and `agent` use the wall clock, so run them on an otherwise idle machine.
"""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest import mock

import mujoco
import numpy as np

from pitchfit.agent import walking
from pitchfit.gait.config import WalkConfig, WalkFile
from pitchfit.platforms import platform_of
from pitchfit.platforms.rcsssmj.rollout import roll_out, simulator
from pitchfit.servers.framing import Connection
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.rounds import DEFAULT_TASKS, Round, tune_round
from pitchfit.tuning.walk.tasks import Task
from pitchfit.workers import Workers, workers

TUNED = Path(__file__).parents[1] / "models/rcsssmj-t1/tuned_walk.json"
COMMANDS = Task(kind="commands", seconds=30)
GENERATIONS = 13


def rollout(config: WalkConfig) -> None:
    """Against `mj_step` alone: through the very same motion, and holding a standing robot."""
    episode, sim = COMMANDS.episode(config.limits, 0), simulator(config.robot.name)
    step, inside = mujoco.mj_step, []

    def timed_step(*arguments: object) -> None:
        start = time.perf_counter()
        step(*arguments)
        inside.append(time.perf_counter() - start)

    roll_out(config, episode)
    whole, same, standing = [], [], []
    for _ in range(15):
        start = time.process_time()
        trace = roll_out(config, episode)
        whole.append(time.process_time() - start)
        inside.clear()
        with mock.patch.object(mujoco, "mj_step", timed_step):
            roll_out(config, episode)
        same.append(list(inside))
        roll_out(config, episode.model_copy(update={"seconds": 2.0, "commands": ()}))
        start = time.process_time()
        step(sim.model, sim.data, round(trace.seconds / sim.model.opt.timestep))
        standing.append(time.process_time() - start)
    print(f"rollout: {trace.seconds / min(whole):.0f} simulated seconds a CPU second")
    # Each cycle's quickest repeat, so that another program's turn on the core is not counted.
    bare = {"the same motion": np.min(same, axis=0).sum(), "a standing robot": min(standing)}
    for name, seconds in bare.items():
        print(f"  {seconds / min(whole):.0%} of bare mj_step on {name} (target 80%)")
    quick = []
    for _ in range(15):
        start = time.process_time()
        walked = platform_of(config).roll_out(config, episode).seconds
        quick.append(walked / (time.process_time() - start))
    gain = max(quick) * min(whole) / trace.seconds
    print(f"the search's physics: {max(quick):.0f} simulated seconds, or {gain:.1f} times as many")


def two_workers(config: WalkConfig) -> None:
    """Whole generations, with CMA-ES's own work, once the workers have started.

    Each generation is run on one worker and on two, back to back and in alternating order,
    because a shared machine's speed drifts by more than the gap that is being measured.
    """
    search = Search(generations=GENERATIONS, population=16, seeds=1, sigma=0.01, confirm_seeds=2)
    rollouts, bare, own, same = [], [], [], []
    with workers(1) as one, workers(2) as two:

        def on_both(function: Callable, jobs: Sequence[tuple]) -> list:
            own.append(time.perf_counter() - ended[0])
            order = -1 if len(rollouts) % 2 else 1
            alone, shared = [_timed(run, function, jobs) for run in (one, two)[::order]][::order]
            rollouts.append((alone[0], shared[0]))
            same.append(alone[1] == shared[1])
            steps = [(config.robot.name,)] * 8
            bare.append(
                [_timed(run, _bare_steps, steps)[0] for run in (one, two)[::order]][::order]
            )
            ended[0] = time.perf_counter()
            return alone[1]

        ended = [time.perf_counter()]
        tune_round(config, Round(tasks=DEFAULT_TASKS, search=search), {}, on_both)
    # The first generation starts the workers, and the confirmation follows the last.
    counted = slice(1, GENERATIONS)
    seconds = np.array(rollouts[counted]) + np.array(own[counted])[:, None]
    alone, shared = seconds.mean(axis=0)
    print(f"a generation: {alone:.2f} s on one worker, {shared:.2f} s on two")
    print(f"  {_gain(seconds)} (target 1.8)")
    print(f"  bare mj_step, which is what the machine allows: {_gain(np.array(bare[counted]))}")
    print(f"  the same result: {all(same)}")


def _timed(run: Workers, function: Callable, jobs: Sequence[tuple]) -> tuple[float, list]:
    start = time.perf_counter()
    results = run(function, jobs)
    return time.perf_counter() - start, results


def _gain(seconds: np.ndarray) -> str:
    """From a row a generation, of its time on one worker and on two."""
    each = seconds[:, 0] / seconds[:, 1]
    whole = seconds[:, 0].sum() / seconds[:, 1].sum()
    return f"{whole:.2f} times, with generations from {each.min():.2f} to {each.max():.2f}"


def _bare_steps(robot: str) -> None:
    sim = simulator(robot)
    mujoco.mj_resetData(sim.model, sim.data)
    mujoco.mj_step(sim.model, sim.data, 5_000)


def agent(config: WalkConfig) -> None:
    """From a perception's arrival until the answer is handed to the socket, on the real server."""
    receive, send, arrivals, cycles = Connection.receive, Connection.send, [], []

    def timed_receive(connection: Connection) -> bytes:
        message = receive(connection)
        arrivals.append(time.perf_counter())
        return message

    def timed_send(connection: Connection, message: bytes) -> None:
        if arrivals:
            cycles.append(time.perf_counter() - arrivals[-1])
        send(connection, message)

    with (
        local_server() as server,
        mock.patch.multiple(Connection, receive=timed_receive, send=timed_send),
        walking.join(config, server.host, server.agent_port, "pitchfit", 1) as body,
    ):
        walking.walk_episode(body, config, COMMANDS.episode(config.limits, 0))
    median, slow = 1000 * np.percentile(cycles, [50, 99])
    print(f"agent's cycle: median {median:.2f} ms over {len(cycles)} cycles")
    print(f"  99th percentile {slow:.2f} ms, {slow / 2:.2f} of the target of 2 ms")


if __name__ == "__main__":
    parts = {"rollout": rollout, "workers": two_workers, "agent": agent}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"no benchmark {min(unknown)}; there are {', '.join(parts)}")
    for part in sys.argv[1:] or parts:
        parts[part](WalkFile.load(TUNED).walk)
