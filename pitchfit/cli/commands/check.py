"""`pitchfit check`"""

import typer

from pitchfit.cli import console
from pitchfit.cli.reading import LogPaths, Reader, with_reader
from pitchfit.cli.stored import ConfigPath, load_ball
from pitchfit.cli.tables import print_table
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(with_reader(check))


def check(config: ConfigPath, paths: LogPaths, reader: Reader) -> None:
    """Tell whether a config's ball holds on these logs; if not, say what changed and exit 1."""
    from pitchfit.ball.episodes.finding import find_episodes
    from pitchfit.ball.evaluate.drift import check_ball
    from pitchfit.ball.settings import BallSettings
    from pitchfit.ball.summary import by_horizon, counted, interval

    ball, verdicts = load_ball(config), []
    logs = reader.read(paths)
    for log in logs:
        if not (episodes := find_episodes(log, BallSettings()).episodes):
            if len(logs) > 1:
                console.warn(f"{log.name}: the ball never moves freely, so it tells nothing")
            continue
        with console.progress() as step:
            step(f"checking {log.name}")
            verdict = check_ball(ball, log, episodes)
        verdicts.append(verdict.holds)
        finding = "the config holds" if verdict.holds else "the physics has changed"
        line = (
            f"{log.name}: {finding}. On {counted(verdict.episodes, 'episode')} it misses by "
            f"{by_horizon(verdict.errors)} mm at 1 s / 2 s / rest"
        )
        line += f"; a refit, by {by_horizon(verdict.refitted)}." if verdict.refitted else "."
        console.out.print(line, soft_wrap=True)
        if verdict.changes:
            rows = [
                [
                    change.name,
                    f"{change.before:.4g}",
                    f"{change.now.value:.4g}",
                    interval(change.now),
                ]
                for change in verdict.changes
            ]
            print_table(["changed", "config", "now", "95 % interval"], rows)
        elif not verdict.holds:
            console.out.print("These episodes do not tell which value has changed; record more.")
    if not verdicts:
        names = logs[0].name if len(logs) == 1 else "these logs"
        raise PitchfitError(f"nothing to check in {names}: the ball never moves freely")
    if not all(verdicts):
        console.out.print("Fit a new config with `pitchfit fit` or `pitchfit run`.")
        raise typer.Exit(1)
