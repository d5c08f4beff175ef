import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from study import Result, Say, main

from pitchfit.agent.soccer.player import Kit
from pitchfit.agent.soccer.team import LINE_UP
from pitchfit.cli.playing import load_kit
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.play.chasing import with_paper_ball
from pitchfit.evaluation.play.match import MatchResult, Visitor, lead, play_match
from pitchfit.servers.framing import NoAnswer

TALLIES = ("kicks", "falls", "failed_get_ups", "restarts", "clean_restarts", "beams", "beam_falls")


def play_series(
    teams: Mapping[str, Kit | Visitor],
    matches: int,
    seconds: float,
    players: int,
    seed: int,
    say: Say,
) -> list[MatchResult]:
    results = []
    for number in range(matches):
        random, order = np.random.default_rng([seed, number]), [*teams.items()][:: (-1) ** number]
        kits = {name: shifted(x, random) if isinstance(x, Kit) else x for name, x in order}
        play = partial(play_match, kits, LINE_UP[:players], seconds, "fifa7vs7", say=say)
        try:
            results.append(play())
        except NoAnswer as error:
            # SimSpark hangs now and then as a team joins, which must not cost the whole series.
            say(f"match {number + 1} is played again: {error}")
            results.append(play())
        say(f"match {number + 1}: {results[-1].score}")
    return results


def series_metrics(results: Sequence[MatchResult], name: str) -> dict[str, float | None]:
    """Of the team of that name."""
    own = [side for each in results for side in each.sides if side.name == name]
    conceded = [side.goals for each in results for side in each.sides if side.name != name]
    players = [player for side in own for player in side.players]
    ahead = lead([side.goals for side in own], conceded)
    return {
        "goals_for": sum(side.goals for side in own),
        "goals_against": sum(conceded),
        "lead": ahead.value,
        "low": ahead.low,
        "high": ahead.high,
        **{name: sum(getattr(player, name) for player in players) for name in TALLIES},
        "falls_a_robot_minute": 60 * np.mean([x.falls for x in players]) / results[0].seconds,
    }


def shifted(kit: Kit, random: np.random.Generator) -> Kit:
    """With its formation moved a little, or every match would be the same one."""
    places = np.array(kit.play.tactics.formation)
    places[1:] += random.uniform((-0.1, -0.1), (0, 0.1), places[1:].shape)
    tactics = kit.play.tactics.model_copy(update={"formation": tuple(map(tuple, places.tolist()))})
    return replace(kit, play=kit.play.model_copy(update={"tactics": tactics}))


def series(
    kit: Kit,
    say: Say,
    against: str,
    folder: str,
    matches: int,
    seconds: int,
    players: int,
    seed: int,
) -> Result:
    """Matches against `paper` (the same config with the paper's ball constants), another config's
    file, or any team's start command. That is run in the folder, without a shell, and with {host},
    {port} and {team} filled in.
    """
    if not (matches and seconds and 1 <= players <= 11):
        raise PitchfitError("a series needs a match, a second, and from 1 to 11 players a side")
    if against == "paper":
        rival = with_paper_ball(kit)
    elif "{port}" in against:
        rival = Visitor(shlex.split(against), Path(folder).absolute())
    else:
        rival = load_kit(Path(against))
    results = play_series({"own": kit, "rival": rival}, matches, seconds, players, seed, say)
    documents = {f"match_{number}": each for number, each in enumerate(results, 1)}
    return Result(series_metrics(results, "own"), documents)


if __name__ == "__main__":
    main("series", series, against="paper", folder=".", matches=8, seconds=150, players=3, seed=1)
