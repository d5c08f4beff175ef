"""`pitchfit check`"""

import typer

from pitchfit.cli import balls, console, robots
from pitchfit.cli.reading import LogPaths, Reader, with_reader
from pitchfit.cli.stored import ConfigPath, load_ball, load_twin
from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(with_reader(check))


def check(config: ConfigPath, paths: LogPaths, reader: Reader) -> None:
    """Tell whether a config's ball and robot hold on these logs; if not, say how and exit 1."""
    from pitchfit.robot.identification.identify import NoAgentLog

    twin = load_twin(config)
    try:
        ball = load_ball(config)
    except PitchfitError:
        if twin is None:
            raise
        ball = None
    logs = reader.read(paths)
    verdicts = balls.check_logs(ball, logs) if ball else []
    reasons = ["the ball never moves freely"] if ball else []
    advice = [] if all(verdicts) else ["Fit a new config with `pitchfit fit` or `pitchfit run`."]
    if twin and (not ball or any(log.server == "rcsssmj" and len(log.robots) for log in logs)):
        try:
            robots.print_robot(found := robots.identified(paths, twin))
            verdicts.append(not found.has_changed)
            advice += ["Retune the robot with `pitchfit adapt`."] * found.has_changed
        except NoAgentLog as reason:
            reasons.append(str(reason))
            if verdicts:
                console.warn(f"the robot is not checked: {reason}")
    if not verdicts:
        names = logs[0].name if len(logs) == 1 else "these logs"
        raise PitchfitError(f"nothing to check in {names}: {'; and '.join(reasons)}")
    if advice:
        console.out.print(*advice, soft_wrap=True)
        raise typer.Exit(1)
