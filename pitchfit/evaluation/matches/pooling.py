"""Each team's skills from all of its games, and two teams' differences."""

import math
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.evaluation.matches import intervals
from pitchfit.evaluation.matches.games import Watched
from pitchfit.evaluation.matches.results import (
    FIGURES,
    Comparison,
    KickModel,
    Skills,
    Team,
    TeamsReport,
    meaning_of,
)

GAMES_AS_BLOCKS = 5
"""From this many games on, an interval counts games, and so includes how they differ."""
_KINDS = ("kick", "touch", "fall", "fall_by_another", "fall_after_kick", "goal", "foul")
_KICK_COLUMNS = ["model", "kind", "speed", "angle", "elevation", "distance", "wait", "cut", "block"]


def pool_teams(games: Sequence[Watched]) -> dict[str, Team]:
    names = dict.fromkeys(name for each in games for name in each.game.goals)
    return {name: _team(name, [g for g in games if name in g.game.goals]) for name in names}


def _team(name: str, games: Sequence[Watched]) -> Team:
    whole_games = len(games) >= GAMES_AS_BLOCKS
    parts, kick_rows = [], list[tuple]()
    for number, each in enumerate(games):
        own = each.samples[each.samples["team"] == name]
        parts.append(own.assign(block=number + (0 if whole_games else own["block"] * len(games))))
        distances = (event.distance for event in each.events if event.event == "kick")
        for kick, distance in zip(each.kicks, distances, strict=True):
            if kick.is_modelled and kick.player.team == name:
                wait = None if kick.is_restart else kick.wait
                cut = distance is not None and not kick.rests
                figures = kick.speed, kick.angle, kick.elevation, distance, wait
                block = number if whole_games else len(kick_rows)
                kick_rows.append((kick.player.model, kick.kind, *figures, cut, block))
    samples = pd.concat(parts)
    kicks = pd.DataFrame(kick_rows, columns=_KICK_COLUMNS).assign(weight=1.0)
    counts = sum((each.counts for each in games), Counter[tuple[str, str, str]]())
    models = sorted({p.model for each in games for p in each.film.players if p.team == name})

    def skills(chosen: Sequence[str]) -> Skills:
        events = {kind: sum(counts[name, model, kind] for model in chosen) for kind in _KINDS}
        return _skills(
            samples[samples["model"].isin(chosen)], kicks[kicks["model"].isin(chosen)], events
        )

    goals_for = sum(each.game.goals[name] for each in games)
    return Team(
        logs=tuple(each.game.log for each in games),
        goals_for=goals_for,
        goals_against=sum(sum(each.game.goals.values()) for each in games) - goals_for,
        skills=skills([*{*models, ""}]),
        robot_types={model: skills([model]) for model in models if model},
    )


def _skills(samples: pd.DataFrame, kicks: pd.DataFrame, events: dict[str, int]) -> Skills:
    rows = dict.fromkeys(FIGURES, samples.iloc[:0]) | dict(list(samples.groupby("figure")))
    rows["time_to_kick"] = _column(kicks, "wait").dropna(subset="value")
    figures = {
        name: getattr(intervals, meaning.statistic)(rows[name])
        for name, meaning in FIGURES.items()
        if len(rows[name]) or meaning.statistic != "share"
    }
    kinds = sorted(kicks.groupby("kind"), key=lambda pair: -pair[1]["speed"].mean())
    return Skills(
        robot_minutes=round(rows["falls_per_minute"]["weight"].sum(), 2),
        events=events,
        figures=figures,
        kicks={str(kind): _kick_model(own) for kind, own in kinds},
    )


def _kick_model(kicks: pd.DataFrame) -> KickModel:
    return KickModel(
        count=len(kicks),
        speed=intervals.distribution(_column(kicks, "speed")),
        angle=intervals.distribution(_column(kicks, "angle"), least=-math.inf),
        elevation=intervals.distribution(_column(kicks, "elevation")),
        distance=intervals.distribution(_column(kicks, "distance")),
        cut_short=int(kicks["cut"].sum()),
    )


def _column(kicks: pd.DataFrame, name: str) -> pd.DataFrame:
    return kicks.assign(value=kicks[name].astype(float))


def compare(
    now: TeamsReport, earlier: TeamsReport | None, names: tuple[str, str] | None
) -> tuple[Comparison, ...]:
    """The two named teams, the second from `earlier` if given; or else each team with itself."""
    other = earlier or now
    pairs = [names] if names else [(name, name) for name in now.teams if name in other.teams]
    if not pairs:
        raise PitchfitError(
            f"no team is in both: one has {', '.join(now.teams)}, and the other "
            f"{', '.join(other.teams)}. Name the two with --compare"
        )
    comparisons = []
    for first, second in pairs:
        ours, theirs = _named(now, first), _named(other, second)
        met = not earlier and not set(ours.logs).isdisjoint(theirs.logs)
        figures, differences = theirs.skills.all_figures(), {}
        for name, figure in ours.skills.all_figures().items():
            opposed = met and meaning_of(name).statistic == "share"
            if name in figures and (found := intervals.difference(figure, figures[name], opposed)):
                differences[name] = found
        label = f"{second} before" if earlier and first == second else second
        comparisons.append(Comparison(first=first, second=label, differences=differences))
    return tuple(comparisons)


def _named(report: TeamsReport, name: str) -> Team:
    if name not in report.teams:
        mend = suggestion(name, report.teams) or f"; the teams are {', '.join(report.teams)}"
        raise PitchfitError(f"no team is called {name}{mend}")
    return report.teams[name]
