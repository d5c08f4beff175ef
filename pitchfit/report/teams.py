"""The report's sections on games: the result, the replay and each team's skills."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pitchfit.ball.summary import counted
from pitchfit.evaluation.matches.analysis import Analysis
from pitchfit.evaluation.matches.games import AFTER_KICK
from pitchfit.evaluation.matches.kicks import STRENGTHS
from pitchfit.evaluation.matches.pooling import GAMES_AS_BLOCKS, compare
from pitchfit.evaluation.matches.results import (
    DIRECTIONS,
    Comparison,
    Team,
    TeamsReport,
    meaning_of,
)
from pitchfit.evaluation.matches.timeline import SPARSE
from pitchfit.report import skills
from pitchfit.report.parts import (
    FITTED,
    PALETTE,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)
from pitchfit.report.replay import clock, replay_of

_COLOURS = [FITTED, *PALETTE]
_TEAMS_IN_THE_LEAD = 4
_MOST_ROWS = 500
_REPEATING = ("territory", "braking", *(f"speed_{way}" for way in DIRECTIONS if "_" in way))
"""Figures that mostly go with their neighbours, and so are not named in a lead."""


def match_sections(analysis: Analysis) -> list[Section]:
    report = analysis.report
    comparisons = report.comparisons
    if not comparisons and len(report.teams) == 2 and _has_opponents(report):
        first, second = report.teams
        comparisons = compare(report, None, (first, second))
    return [
        _games(analysis),
        _skills(analysis),
        _kicks(analysis),
        *map(_comparison, comparisons),
        _referee(analysis),
        _limits(report),
    ]


def _has_opponents(report: TeamsReport) -> bool:
    return any(len(game.goals) > 1 for game in report.games)


def _games(analysis: Analysis) -> Section:
    games = analysis.report.games
    replay, shown = replay_of(analysis.games)
    blocks: list[Block] = [replay]
    if shown < len(games):
        blocks.append(f"The replay has the first {shown} games. Analyse another alone to see it.")
    if not _has_opponents(analysis.report):
        return Section("Replay", blocks)
    lead = f"{games[0].score}, after {games[0].seconds:.0f} s of play."
    if len(games) > 1:
        rows = [[game.log, game.score, clock(game.seconds)] for game in games]
        blocks.append(Table(["log", "goals", "minutes"], rows, "The games.", len(rows) > 12))
        lead = f"{len(games)} games are pooled. " + " ".join(
            f"{name} scored {team.goals_for} and conceded {team.goals_against}."
            for name, team in _foremost(analysis.report, _TEAMS_IN_THE_LEAD).items()
        )
    return Section("Result and replay", blocks, [lead])


def _foremost(report: TeamsReport, count: int) -> dict[str, Team]:
    return dict(sorted(report.teams.items(), key=lambda pair: -len(pair[1].logs))[:count])


def _skills(analysis: Analysis) -> Section:
    report = analysis.report
    teams = {name: team.skills for name, team in report.teams.items()}
    caption = "Each figure with its 95 % interval, and the seconds or events that it rests on."
    blocks: list[Block] = [
        Table(*skills.figure_rows(teams), caption),
        "Speeds, acceleration, braking and turning are what a robot exceeds in only 5 % of the "
        "time that it does so, on its feet and clear of others. Possession is the share of open "
        "play in which the team touched the ball last, and territory the share in which the ball "
        "was in its opponents' half.",
        *_pictures(analysis),
    ]
    for name, team in report.teams.items():
        if len(team.robot_types) > 1:
            rows = skills.figure_rows(team.robot_types)
            blocks.append(Table(*rows, f"{name}, by robot type.", folded=True))
    foremost = _foremost(report, _TEAMS_IN_THE_LEAD)
    return Section("Teams' skills", blocks, [_team_line(*pair) for pair in foremost.items()])


def _team_line(name: str, team: Team) -> str:
    value = {key: figure.value for key, figure in team.skills.figures.items()}
    events, found = team.skills.events, []
    speed = max(value[f"speed_{way}"] or 0 for way in DIRECTIONS)
    found.append(f"moves at up to {speed:.2f} m/s" if speed else "is hardly seen to walk")
    if (possession := value.get("possession")) is not None:
        found.append(f"had the ball for {100 * possession:.0f} % of open play")
    if events["kick"]:
        reaches = [model.distance.mean.value or 0 for model in team.skills.kicks.values()]
        longest = f", of which the longest kind goes {max(reaches):.1f} m" if any(reaches) else ""
        found.append(f"made {counted(events['kick'], 'kick')}{longest}")
    line = f"{name} {' and '.join([', '.join(found[:-1]), found[-1]] if found[1:] else found)}."
    if not (falls := events["fall"]):
        return f"{line} It never fell."
    line += f" It fell {_times(falls)}"
    line += f", and takes {value['get_up_time']:.1f} s to get up." if value["get_up_time"] else "."
    for kind, cause, mend in (
        ("fall_by_another", "came on meeting another robot", "steering clear"),
        ("fall_after_kick", f"came within {AFTER_KICK:g} s of its own kick", "a steadier kick"),
    ):
        if falls >= 3 and 2 * events[kind] >= falls:
            return f"{line} Of those falls, {events[kind]} {cause}, so {mend} would help most."
    return line


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _pictures(analysis: Analysis) -> Iterator[Picture]:
    teams = _foremost(analysis.report, len(_COLOURS))
    walkers = {
        name: team
        for name, team in teams.items()
        if any(team.skills.figures[f"speed_{way}"].value for way in DIRECTIONS)
    }
    if not walkers:
        return
    figure = new_figure(3.2)
    axes = figure.subplots()
    width = 0.8 / len(walkers)
    for index, (name, team) in enumerate(walkers.items()):
        figures = [team.skills.figures[f"speed_{way}"] for way in DIRECTIONS]
        low, value, high = np.array([(f.low, f.value, f.high) for f in figures], float).T
        places = np.arange(len(DIRECTIONS)) + (index + 0.5) * width - 0.4
        colour = _COLOURS[list(teams).index(name)]
        axes.bar(places, value, width, yerr=(value - low, high - value), color=colour, label=name)
    axes.set_xticks(range(len(DIRECTIONS)), [way.replace("_", " ") for way in DIRECTIONS])
    axes.set(ylabel="speed, m/s", xlim=(-0.5, len(DIRECTIONS) - 0.5))
    _legend(axes, dict(zip(walkers, axes.containers[1::2], strict=True)))
    caption = "Speed by direction, with 95 % intervals. A missing bar was seen for under 3 s."
    yield picture(figure, "team_speeds", caption)


def _legend(axes: Axes, handles: Mapping[str, Any]) -> None:
    """Given by hand, since matplotlib would hide a name that starts with an underscore."""
    names = [name[:30] for name in handles]
    legend = axes.legend([*handles.values()], names, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _kicks(analysis: Analysis) -> Section:
    teams = analysis.report.teams
    header, rows = skills.kick_rows({name: team.skills for name, team in teams.items()})
    if not rows:
        return Section("Kicks", [])
    figure = new_figure(3.6)
    reach, aim = figure.subplots(1, 2, sharex=True)
    kicks = [
        (kick, event.distance)
        for game in analysis.games
        for kick, event in zip(
            game.kicks, [e for e in game.events if e.event == "kick"], strict=True
        )
        if kick.is_modelled
    ]
    handles = {}
    for name, colour in zip(_foremost(analysis.report, len(_COLOURS)), _COLOURS, strict=False):
        if own := [(k.speed, far, k.angle, k.rests) for k, far in kicks if k.player.team == name]:
            speed, distance, angle, rests = np.array(own, float).T
            faces = np.where(rests, colour, "white").tolist()
            reach.scatter(speed, distance, s=28, edgecolors=colour, facecolors=faces, alpha=0.8)
            handles[name] = aim.scatter(speed, np.degrees(angle), s=28, color=colour, alpha=0.8)
    reach.set(xlabel="launch speed, m/s", ylabel="free distance, m", xlim=0, ylim=0)
    aim.set(xlabel="launch speed, m/s", ylabel="to the left of its heading, deg")
    _legend(reach, handles)
    soft, medium, _ = STRENGTHS.values()
    caption = (
        f"Each kind's mean ± standard deviation. A soft kick is under {soft} m/s, and a hard one "
        f"over {medium}. teams.json has the intervals and deciles."
    )
    shown = (
        "Each kick. A hollow one was cut short by a robot, a post or the referee, and the fitted "
        "ball gives where it would have stopped."
    )
    tables = [Table(header, rows, caption, folded=len(rows) > 30)]
    for name, team in teams.items():
        if len(team.robot_types) > 1 and team.skills.kicks:
            by_type = skills.kick_rows(team.robot_types)
            tables.append(Table(*by_type, f"{name}'s kicks, by robot type.", folded=True))
    return Section("Kicks", [picture(figure, "team_kicks", shown), *tables])


def _comparison(comparison: Comparison) -> Section:
    found = []
    for name, each in comparison.differences.items():
        meaning = meaning_of(name)
        if each.is_clear and name not in _REPEATING:
            first, second = (skills.number(x, meaning) for x in (each.first, each.second))
            found.append(f"{meaning.label} ({first} against {second} {meaning.unit}".strip() + ")")
    clear = sum(each.is_clear for each in comparison.differences.values())
    compared = len(comparison.differences)
    lead = f"{comparison.first} and {comparison.second} differ clearly in "
    if not clear:
        lead += "nothing that these games show. More games would narrow the intervals."
    else:
        lead += f"{clear} of {counted(compared, 'figure')}"
        lead += f"{':' if len(found[:4]) == clear else ', such as'} {'; '.join(found[:4])}" * any(
            found
        )
        lead += ". Chance alone often gives that many." if 20 * clear <= compared + 10 else "."
    caption = (
        f"{comparison.first} less {comparison.second}. A difference is clear when its interval "
        "leaves out zero, which one in twenty does by chance."
    )
    return Section("Comparison", [Table(*skills.difference_rows(comparison), caption)], [lead])


def _referee(analysis: Analysis) -> Section:
    calls = [event for event in analysis.events if event.event in ("goal", "foul")]
    several = len(analysis.games) > 1
    rows = [
        [e.log] * several + [clock(e.game_time), e.event, e.team, e.robot, e.detail]
        for e in calls[:_MOST_ROWS]
    ]
    header = ["log"] * several + ["time", "event", "team", "robot", "why"]
    caption = "Goals and fouls. A reason with “probably” is inferred, as the log states none."
    caption += f" These are the first {_MOST_ROWS}; events.csv has all." * (len(calls) > len(rows))
    lead = []
    for name in _foremost(analysis.report, _TEAMS_IN_THE_LEAD):
        own = (e.detail for e in calls if (e.event, e.team) == ("foul", name))
        if reasons := Counter(detail.partition(";")[0].partition(",")[0] for detail in own):
            listed = ", ".join(
                why + f" ({count})" * (len(reasons) > 1) for why, count in reasons.most_common(3)
            )
            lead.append(f"{name} was penalised {_times(reasons.total())}: {listed}.")
    table = Table(header, rows, caption, folded=len(rows) > 25)
    return Section("Goals and fouls", [table] if rows else [], lead)


def _limits(report: TeamsReport) -> Section:
    lead: list[str | Notice] = []
    if (interval := max(game.interval for game in report.games)) > SPARSE:
        lead.append(
            f"With {interval:g} s between frames, a kick that is blocked at once looks like a "
            "touch, quick touches merge, and in a crowd the wrong robot may be named. Times are "
            f"good to {interval:g} s, and launch speeds are extrapolated. A saved monitor stream "
            "resolves these."
        )
    if _has_opponents(report) and len(report.games) < GAMES_AS_BLOCKS:
        lead.append(
            f"With under {GAMES_AS_BLOCKS} games, the intervals leave out how games differ from "
            "each other. Pool more before you trust a small difference."
        )
    lead += [Notice(remark) for remark in report.remarks[:5]]
    more = [Table(["remark"], [[r] for r in report.remarks], "All remarks.", folded=True)]
    return Section("Limits", more if len(report.remarks) > 5 else [], lead)
