"""The installed rcssservermj, with a twin in place of its robot. Nothing on disk is changed.

Version 0.2.1 dies when the ball touches a geom that has no name, and none of the K1's has one.
This server names them.
"""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pitchfit import files
from pitchfit.robot.from_model import twin_spec
from pitchfit.robot.twin import Twin
from pitchfit.servers.address import Server
from pitchfit.servers.rcsssmj.launch import local_server


@contextmanager
def twin_server(*twins: Twin, **settings: Any) -> Iterator[Server]:
    """For these robots, with the first that is changed. `settings` are those of `local_server`."""
    with TemporaryDirectory() as folder:
        needy = [each for each in twins if not each.is_stock]
        if needy := needy or [each for each in twins if _unnamed(twin_spec(each))]:
            twin = needy[0]
            # A twin that holds a model is too long for a command line.
            files.write_text(path := Path(folder, "twin.json"), twin.model_dump_json())
            at_once = () if twin.delay_cycles else ("--sequential",)
            settings["program"] = sys.executable, "-m", __name__, str(path), *at_once
        with local_server(**settings) as server:
            yield server


def _unnamed(spec: Any) -> list[Any]:
    return [geom for geom in spec.geoms if (geom.contype or geom.conaffinity) and not geom.name]


def _install(twin: Twin) -> None:
    from rcsssmj.resources.spec_provider import ModelSpecProvider
    from rcsssmj.sim.sim_agent import TypedSimAgent

    spec, load, set_actions = (
        twin_spec(twin),
        ModelSpecProvider.load_robot_spec,
        TypedSimAgent.set_actions,
    )

    def load_twin(provider: Any, robot: str, variant: str | None = None) -> Any:
        loaded = spec.copy() if robot == twin.robot else load(provider, robot, variant)
        # The referee tells a hand by its geom's name.
        for number, geom in enumerate(_unnamed(loaded) if loaded else ()):
            geom.name = f"{geom.parent.name}_{number}"
        return loaded

    def set_later(agent: Any, actions: list[Any]) -> None:
        waiting = vars(agent).setdefault("on_their_way", deque([[]] * (twin.delay_cycles - 1)))
        waiting.append(actions)
        set_actions(agent, waiting.popleft())

    ModelSpecProvider.load_robot_spec, TypedSimAgent.set_actions = load_twin, set_later


if __name__ == "__main__":
    _install(Twin.model_validate_json(files.read_text(Path(sys.argv.pop(1)))))
    from rcsssmj.__main__ import soccer_sim

    soccer_sim()
