"""The experiment that plays a series, with made-up matches."""

import importlib
from pathlib import Path

import pytest

from pitchfit.evaluation.play.match import Appearance, MatchResult, Side, Visitor
from pitchfit.servers.framing import NoAnswer

GOALS = {"own": 2, "rival": 1}
RIVAL = Visitor(["team"], Path())


@pytest.fixture
def series(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments" / "play")
    return importlib.import_module("series")


def play(series, monkeypatch, kit, hangs=()):
    """Two matches, on a server that hangs at the tries in `hangs`."""
    tries, said = [], []

    def match(kits, numbers, seconds, field, say):
        tries.append(kits)
        if len(tries) in hangs:
            raise NoAnswer("the server sent nothing")
        players = tuple(Appearance(unum=n, kicks=3, falls=n == 7, roles=()) for n in numbers)
        sides = (Side(name=name, goals=GOALS[name], players=players) for name in kits)
        return MatchResult(field=field, kick_off=0, seconds=seconds, sides=tuple(sides))

    monkeypatch.setattr(series, "play_match", match)
    results = series.play_series({"own": kit, "rival": RIVAL}, 2, 30, 2, 1, said.append)
    return results, tries, said


def test_sides_are_swapped_and_the_figures_stay_with_the_team(series, monkeypatch, kit):
    results, tries, _ = play(series, monkeypatch, kit)
    assert [list(each) for each in tries] == [["own", "rival"], ["rival", "own"]]
    assert tries[0]["own"].play.tactics.formation != tries[1]["own"].play.tactics.formation
    figures = series.series_metrics(results, "own")
    assert [figures[x] for x in ("goals_for", "goals_against", "lead", "kicks")] == [4, 2, 1, 12]
    assert figures["low"] < 0 < 2 < figures["high"]
    assert figures["falls_a_robot_minute"] == 1


def test_a_match_whose_server_hangs_is_played_again_but_only_once(series, monkeypatch, kit):
    results, tries, said = play(series, monkeypatch, kit, hangs={2})
    assert len(results) == 2 and tries[2] is tries[1]
    assert "match 2 is played again: the server sent nothing" in said
    with pytest.raises(NoAnswer):
        play(series, monkeypatch, kit, hangs={1, 2})
