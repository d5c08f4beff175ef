"""`pitchfit joints`: a NAO's delay and speed limits, from an agent's log."""

from pathlib import Path
from typing import Annotated

import typer

from pitchfit.errors import PitchfitError


def register(app: typer.Typer) -> None:
    app.command()(joints)


def joints(
    log: Annotated[Path, typer.Argument(help="Both directions of a SimSpark agent's socket.")],
    out: Annotated[Path | None, typer.Option(help="Also write the fit to this JSON file.")] = None,
) -> None:
    """Identify the delay and the speed limits of a NAO's joints."""
    from pitchfit.platforms.simspark.joints import identify_joints

    if out and out.resolve() == log.resolve():
        raise PitchfitError(f"--out {out} is the log itself; name another file")
    fit = identify_joints(log)
    if out:
        fit.save(out)
    print(
        f"delay: {fit.delay} cycle{'s' * (fit.delay != 1)} of {fit.cycle:g} s, "
        f"which explains {fit.agreement[fit.delay]:.1%} of the moves"
    )
    for name, limit in fit.speed_limits.items():
        if limit.value:
            print(f"{name}: {limit.value:.3f} rad/s ({limit.low:.3f} to {limit.high:.3f})")
    if unknown := [name for name, limit in fit.speed_limits.items() if not limit.value]:
        print(f"seldom at their limit, which faster moves would show: {', '.join(unknown)}")
