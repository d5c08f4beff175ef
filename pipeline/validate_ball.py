"""Stage: judge a profile's ball on whole held-out episodes, beside teams' published constants."""

import pandas as pd

from pitchfit import files
from pitchfit.ball.evaluate.baselines import TITLES
from pitchfit.ball.evaluate.holdout import ball_metrics, try_on
from pitchfit.ball.evaluate.scoring import Comparison
from pitchfit.ball.results import BallReport
from pitchfit.report.ball import advice_section, ball_sections
from pitchfit.report.logs import logs_section
from pitchfit.workflow.episodes import split_episodes
from pitchfit.workflow.findings import publish
from pitchfit.workflow.stage import Profile, run


def stage(profile: Profile) -> None:
    split, source = split_episodes(profile), profile.models / "ball.json"
    report = BallReport.load(source)
    trial = try_on(report, split.held_out)
    names = ", ".join(sorted({episode.stretch.log for episode in split.held_out})[:5])
    held_out = f"They come from {names}, and neither fitting nor the choice of model saw them."
    sections = [
        *ball_sections(report, trial, held_out),
        advice_section(report.advice),
        logs_section(split.logs),
    ]
    hashes = {log.name: log.sha256 for log in split.logs}
    publish(profile, "ball", ball_metrics(report, trial), sections, [source], hashes)
    plots = {"errors": _errors(trial), "misses": _misses(trial, report.selected)}
    for name, table in plots.items():
        text = table.round(2).to_csv(index=False, lineterminator="\n")
        files.write_text(profile.reports / f"ball_{name}.csv", text)


def _errors(trial: Comparison) -> pd.DataFrame:
    errors = {TITLES.get(name, name): trial.misses(name)[-1, :, -1] for name in trial.configs}
    return pd.DataFrame({"model": list(errors), "mm": [1000 * e.mean() for e in errors.values()]})


def _misses(trial: Comparison, name: str) -> pd.DataFrame:
    launches = trial.from_launches()
    travel = [launches.episodes[episode].stretch.travel for episode in launches.cases.episode]
    return pd.DataFrame({"travel": travel, "mm": 1000 * launches.misses(name)[-1, :, -1]})


if __name__ == "__main__":
    run(stage)
