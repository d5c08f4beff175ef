"""The installed rcssservermj, for one agent after another. Its physics and rules are untouched.

The stock server ignores `(playMode BeforeKickOff)`, drops an agent that thinks for 5 s, and dies if
a client leaves just as it writes. This one starts the game afresh, waits, and goes on.
"""

import sys
from contextlib import suppress
from typing import Any

PROGRAM = (sys.executable, "-m", __name__)


def _install() -> None:
    from rcsssmj.games.soccer.sim.soccer_commands import SetPlayModeCommand
    from rcsssmj.server.communication.tcp_lpm_connection import TCPLPMConnection
    from rcsssmj.server.server import SimServer

    def start_afresh(command: Any, simulation: Any) -> None:
        if command.play_mode == "BeforeKickOff":
            state = simulation.game_state
            state.reset()
            # A team that is on the field keeps its side.
            for players in (simulation.left_players, simulation.right_players):
                for player in players.values():
                    state.update_team_names(player.team_name)
            simulation.referee.reset()
            simulation.ball.drop_at(0, 0)
            simulation.ball.reset_contacts()

    def send_if_open(connection: Any, message: bytes) -> None:
        with suppress(OSError):
            send(connection, message)

    send, TCPLPMConnection.send_message = TCPLPMConnection.send_message, send_if_open
    SetPlayModeCommand._perform = start_afresh
    SimServer._collect_actions.__kwdefaults__["timeout"] = None


if __name__ == "__main__":
    _install()
    from rcsssmj.__main__ import soccer_sim

    soccer_sim()
