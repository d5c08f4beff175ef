"""What the studies of play share: their arguments, and where their results go."""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pitchfit import files
from pitchfit.agent.config import AgentConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.cli.console import progress
from pitchfit.documents import Document
from pitchfit.errors import PitchfitError
from pitchfit.report.page import render
from pitchfit.report.parts import Section
from pitchfit.workflow.tracking import tracked

Say = Callable[[str], None]


@dataclass(frozen=True)
class Result:
    metrics: Mapping[str, float | None]
    documents: Mapping[str, Document]
    sections: Sequence[Section] = ()


def main(name: str, study: Callable[..., Result], **defaults: int | str) -> None:
    """Each of `defaults` is an option, which reaches `study` after the kit and `say`."""
    parser = argparse.ArgumentParser(
        description=study.__doc__, epilog=f"Writes reports/PROFILE/{name}/ and an MLflow run."
    )
    parser.add_argument("config", nargs="?", type=Path, default="models/rcsssmj-t1/agent.json")
    for option, default in defaults.items():
        kind = _count if isinstance(default, int) else str
        parser.add_argument(f"--{option}", type=kind, default=default, help=f"default {default}")
    options = vars(parser.parse_args())
    try:
        _run(name, options.pop("config"), partial(study, **options), options)
    except PitchfitError as error:
        parser.exit(1, f"error: {error}\n")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _run(name: str, path: Path, study: Callable[[Kit, Say], Result], options: dict) -> None:
    config = AgentConfig.load(path)
    with progress() as say:
        result = study(Kit.of(config, str(path)), say)
    figures = {key: value for key, value in result.metrics.items() if value is not None}
    print(json.dumps(figures, indent=2))
    out = Path("reports", config.profile, name)
    for stem, document in result.documents.items():
        document.save(out / f"{stem}.json")
    if result.sections:
        files.write_text(out / "report.html", render(f"{config.profile}: {name}", result.sections))
    with tracked(config.profile, name) as run:
        run.log_params(options | {"config": files.sha256(path)})
        run.log_metrics(figures)
        for each in sorted(out.glob("*.*")):
            run.log_file(each)
