"""What `pitchfit fit` and `pitchfit check` print about the ball."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pitchfit.cli import console
from pitchfit.cli.tables import print_table

if TYPE_CHECKING:
    from pitchfit.ball.config import BallConfig
    from pitchfit.ball.results import BallReport
    from pitchfit.logs.log import Log


def print_fit(report: "BallReport") -> None:
    from pitchfit.ball import summary

    for warning in report.warnings:
        console.warn(warning)
    print_table(*summary.measured_rows(report))
    if scores := summary.held_out_scores(report):
        title = "held-out error in mm at 1 s / 2 s / rest"
        print_table(*summary.error_rows(scores, report.selected), title)
    print_table(*summary.value_rows(report.models[report.selected]), f"selected: {report.selected}")


def check_logs(ball: "BallConfig", logs: Sequence["Log"]) -> list[bool]:
    """Whether the ball holds, for each log in which it moves freely."""
    from pitchfit.ball.episodes.finding import find_episodes
    from pitchfit.ball.evaluate.drift import check_ball
    from pitchfit.ball.settings import BallSettings
    from pitchfit.ball.summary import by_horizon, counted, interval

    verdicts = []
    for log in logs:
        if not (episodes := find_episodes(log, BallSettings()).episodes):
            if len(logs) > 1:
                console.warn(f"{log.name}: the ball never moves freely, so it tells nothing")
            continue
        with console.progress() as step:
            step(f"checking {log.name}")
            verdict = check_ball(ball, log, episodes)
        verdicts.append(verdict.holds)
        if verdict.unchecked:
            console.warn(
                f"{log.name}: {counted(verdict.unchecked, 'flight')} could not be checked, as the "
                f"config was fitted to none and only assumes {', '.join(ball.assumed)}. Fit a new "
                "config with this log to measure them"
            )
        if not verdict.episodes:
            continue
        finding = "the config holds" if verdict.holds else "the physics has changed"
        line = (
            f"{log.name}: {finding}. On {counted(verdict.episodes, 'episode')} it misses by "
            f"{by_horizon(verdict.errors)} mm at 1 s / 2 s / rest"
        )
        line += f"; a refit, by {by_horizon(verdict.refitted)}." if verdict.refitted else "."
        console.out.print(line, soft_wrap=True)
        if verdict.changes:
            rows = [
                [each.name, f"{each.before:.4g}", f"{each.now.value:.4g}", interval(each.now)]
                for each in verdict.changes
            ]
            print_table(["changed", "config", "now", "95 % interval"], rows)
        elif not verdict.holds:
            console.out.print("These episodes do not tell which value has changed; record more.")
    return verdicts
