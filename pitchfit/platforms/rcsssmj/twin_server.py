"""The installed rcssservermj, with a twin in place of its robot. Nothing on disk is changed."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pitchfit import files
from pitchfit.robot.twin import Twin
from pitchfit.servers.address import Server
from pitchfit.servers.rcsssmj.launch import local_server


@contextmanager
def twin_server(twin: Twin | None, **settings: Any) -> Iterator[Server]:
    """`settings` are those of `local_server`."""
    with TemporaryDirectory() as folder:
        if twin and not twin.is_stock:
            # A twin that holds a model is too long for a command line.
            files.write_text(path := Path(folder, "twin.json"), twin.model_dump_json())
            at_once = () if twin.delay_cycles else ("--sequential",)
            settings["program"] = sys.executable, "-m", __name__, str(path), *at_once
        with local_server(**settings) as server:
            yield server


def _install(twin: Twin) -> None:
    from rcsssmj.resources.spec_provider import ModelSpecProvider
    from rcsssmj.sim.sim_agent import TypedSimAgent

    from pitchfit.robot.from_model import twin_spec

    spec, load, set_actions = (
        twin_spec(twin),
        ModelSpecProvider.load_robot_spec,
        TypedSimAgent.set_actions,
    )

    def load_twin(provider: Any, robot: str, variant: str | None = None) -> Any:
        return spec.copy() if robot == twin.robot else load(provider, robot, variant)

    def set_later(agent: Any, actions: list[Any]) -> None:
        waiting = vars(agent).setdefault("on_their_way", deque([[]] * (twin.delay_cycles - 1)))
        waiting.append(actions)
        set_actions(agent, waiting.popleft())

    ModelSpecProvider.load_robot_spec, TypedSimAgent.set_actions = load_twin, set_later


if __name__ == "__main__":
    _install(Twin.model_validate_json(files.read_text(Path(sys.argv.pop(1)))))
    from rcsssmj.__main__ import soccer_sim

    soccer_sim()
