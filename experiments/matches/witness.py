"""rcssservermj, which also writes down what its log leaves out: `witness.py FILE OPTION...`.

Each line of FILE is a cycle, in JSON. The physics is unchanged.
"""

import json
import sys
from functools import cache
from typing import Any, TextIO

import mujoco
import numpy as np


@cache
def owners(model: Any) -> np.ndarray:
    """For each geom: "ball", a robot such as "left-7", or "" for the ground and the goals."""
    names = []
    for geom in range(model.ngeom):
        body = model.body(model.body_rootid[model.geom_bodyid[geom]]).name
        if body.startswith("r-"):
            _, side, unum, *_ = body.split("-")
            names.append(f"{'left' if side in ('l', '0') else 'right'}-{int(unum)}")
        else:
            names.append("ball" if model.geom(geom).name == "ball" else "")
    return np.array(names)


def install(notes: TextIO) -> None:
    from rcsssmj.games.soccer.sim.soccer_referee import SoccerReferee
    from rcsssmj.games.soccer.sim.soccer_sim import SoccerSimulation

    step, post_step, penalize = mujoco.mj_step, SoccerSimulation._post_step, SoccerReferee._penalize
    touching: set[tuple[str, str]] = set()
    removed: list[str] = []

    def step_singly(model: Any, data: Any, steps: int = 1) -> None:
        """A kick can begin and end within one cycle, where the server itself does not see it."""
        for _ in range(steps):
            step(model, data)
            pairs = np.sort(owners(model)[data.contact.geom], axis=1)
            touching.update((a, b) for a, b in pairs.tolist() if a and a != b)

    def label(player: Any) -> str:
        return f"{('left', 'right')[player.agent_id.team_id]}-{player.agent_id.player_no}"

    def note_removal(referee: Any, player: Any) -> None:
        removed.append(label(player))
        penalize(referee, player)

    def write_cycle(sim: Any, commands: Any) -> None:
        velocity = sim.ball._qvel[:3].round(3).tolist()
        post_step(sim, commands)
        state = sim.game_state
        cycle = {
            "t": round(sim.sim_time, 3),
            "velocity": velocity,
            "contacts": sorted(touching),
            "heights": {label(each): round(each.xpos[2], 3) for each in sim.sim_agents},
            "removed": removed,
            "score": [state.left_team_score, state.right_team_score],
        }
        print(json.dumps(cycle), file=notes, flush=True)
        touching.clear()
        removed.clear()

    mujoco.mj_step, SoccerSimulation._post_step = step_singly, write_cycle
    SoccerReferee._penalize = note_removal


if __name__ == "__main__":
    with open(sys.argv.pop(1), "w") as stream:  # noqa: PTH123
        install(stream)
        from rcsssmj.__main__ import soccer_sim

        soccer_sim()
