"""The installed rcssservermj, with a twin in place of its robot. Nothing on disk is changed."""

import sys
from collections import deque
from typing import Any

from pitchfit.robot.twin import Twin
from pitchfit.servers.rcsssmj.launch import STOCK_PROGRAM


def program_for(twin: Twin | None) -> tuple[str, ...]:
    """The command that starts such a server, before the server's own options."""
    if twin is None or twin.is_stock:
        return STOCK_PROGRAM
    at_once = () if twin.delay_cycles else ("--sequential",)
    return sys.executable, "-m", __name__, twin.model_dump_json(), *at_once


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
    _install(Twin.model_validate_json(sys.argv.pop(1)))
    from rcsssmj.__main__ import soccer_sim

    soccer_sim()
