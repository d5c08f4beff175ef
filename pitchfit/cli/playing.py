"""What the commands that play soccer share."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pitchfit.cli.console import err, warn
from pitchfit.errors import PitchfitError

if TYPE_CHECKING:
    from pitchfit.agent.soccer.player import Kit


def load_kit(path: Path) -> "Kit":
    from pitchfit.agent.config import AgentConfig
    from pitchfit.agent.soccer.player import Kit

    return Kit.of(AgentConfig.load(path), str(path))


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < 1e9:
        raise PitchfitError(f"--seconds is {seconds:g}; it must be above 0 and below 1e9")


def shirts(players: int | None, numbers: str | None, default: int) -> list[int]:
    from pitchfit.agent.soccer.team import LINE_UP

    if numbers is None:
        return sorted(LINE_UP[: players or default])
    if players is not None:
        raise PitchfitError("give --players or --numbers, not both")
    known = {str(number): number for number in LINE_UP}
    words = numbers.replace(",", " ").split()
    if not words or len(set(words)) < len(words) or not set(words) <= known.keys():
        raise PitchfitError(
            f"--numbers is {numbers!r}; it must be different numbers from 1 to 11, such as 1,2,7"
        )
    return [known[word] for word in words]


def play_soccer(
    config: Path,
    host: str,
    port: int | None,
    name: str,
    numbers: Sequence[int] | None,
    seconds: float | None,
) -> None:
    """Until the time is up, the game is over or Ctrl-C; then print what each player did.

    Without `numbers`, players join until there are 11 or the server takes no more.
    """
    from pitchfit.agent.soccer.team import LINE_UP, Refused, team_on
    from pitchfit.platforms import platform_of

    kit = load_kit(config)
    port = port or platform_of(kit.walk).agent_port
    with team_on(kit, host, port, name, numbers or LINE_UP[:1]) as team:
        try:
            for unum in () if numbers else LINE_UP[1:]:
                team.add(unum)
        except Refused as refusal:
            warn(f"playing with {len(team.members)}, because {refusal}")
        members = sorted(team.members, key=lambda member: member.player.unum)
        who = ", ".join(str(member.player.unum) for member in members)
        err.print(f"{kit.walk.robot.name} number {who} of {name} joined {host}:{port}")
        try:
            team.play(seconds or math.inf)
        finally:
            for member in members:
                player, roles = member.player, dict.fromkeys(role for _, role in member.roles)
                print(
                    f"{player.unum}: {', '.join(roles)}; "
                    f"kicks {player.mover.kicks}, falls {player.mover.falls}"
                )
            print("score: {}-{}".format(*team.percept.score))
