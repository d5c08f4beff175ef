"""The walk's speed targets: `python benchmarks/walk.py [rollout] [workers] [agent]`.

`workers` and `agent` use the wall clock, so run them on an otherwise idle machine.
"""

import sys
import time
from pathlib import Path
from unittest import mock

import mujoco
import numpy as np

from pitchfit.agent import walking
from pitchfit.gait.config import WalkConfig, WalkFile
from pitchfit.servers.framing import Connection
from pitchfit.servers.rcsssmj.launch import local_server
from pitchfit.tuning.search import Search
from pitchfit.tuning.walk.rollout import roll_out, simulator
from pitchfit.tuning.walk.rounds import DEFAULT_TASKS, Round, tune_round
from pitchfit.tuning.walk.tasks import Task
from pitchfit.tuning.workers import workers

TUNED = Path(__file__).parents[1] / "models/rcsssmj-t1/tuned_walk.json"
COMMANDS = Task(kind="commands", seconds=30)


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


def two_workers(config: WalkConfig) -> None:
    """Whole generations, with CMA-ES's own work, once the workers have started."""
    search = Search(generations=4, population=16, seeds=1, sigma=0.01, confirm_seeds=2)
    seconds, results, bare = [], [], []
    for count in (1, 2):
        ends: list[float] = []
        with workers(count) as run:
            results.append(
                tune_round(
                    config,
                    Round(tasks=DEFAULT_TASKS, search=search),
                    {},
                    run,
                    on_generation=lambda _, ends=ends: ends.append(time.perf_counter()),
                )
            )
            bare.append(max(run(_bare_seconds, [(config.robot.name,)] * count)))
        seconds.append(float(np.diff(ends).mean()))
    print(f"a generation: {seconds[0]:.2f} s on one worker, {seconds[1]:.2f} s on two")
    print(f"  {seconds[0] / seconds[1]:.2f} times (target 1.8)")
    print(f"  bare mj_step in two processes: {2 * bare[0] / bare[1]:.2f} times")
    print(f"  the same result: {results[0] == results[1]}")


def _bare_seconds(robot: str) -> float:
    """What the machine allows: two virtual cores may be one real one."""
    sim, start = simulator(robot), time.perf_counter()
    mujoco.mj_resetData(sim.model, sim.data)
    mujoco.mj_step(sim.model, sim.data, 50_000)
    return time.perf_counter() - start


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
