"""The report's sections on the ball."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pitchfit.ball import summary
from pitchfit.ball.episodes.episode import Stretch
from pitchfit.ball.evaluate.scoring import Comparison
from pitchfit.ball.models import LADDER
from pitchfit.ball.results import BallReport
from pitchfit.report import ball_plots
from pitchfit.report.parts import Block, Notice, Section, Table

_LISTED_EPISODES = 500


def ball_sections(report: BallReport, trial: Comparison, held_out: str | None) -> list[Section]:
    """`held_out` says how the trial's episodes were kept from the fit, if they were."""
    return [
        Section("Ball", list(_findings(report, trial)), [_lead(report, trial, held_out)]),
        Section("Prediction", list(_prediction(report, trial, held_out))),
        Section("Models", list(_models(report))),
        Section("Episodes", list(_episodes(report.episodes))),
    ]


def advice_section(advice: Sequence[str]) -> Section:
    return Section("What to record next", advice or ["Nothing is missing from these logs."])


def _sentence(text: str) -> str:
    # A file's name keeps its case.
    return (
        f"{text[0].upper()}{text[1:]}."
        if text.startswith(("the ", "in ", "under "))
        else f"{text}."
    )


def _lead(report: BallReport, trial: Comparison, held_out: str | None) -> str:
    used = sum(stretch.dropped is None for stretch in report.episodes)
    model = LADDER[report.selected]
    episodes = summary.counted(used, "free-ball episode")
    lead = f"From {episodes}, the fit selected {model.name}, a model of {model.summary}."
    ours, paper = (trial.score(name).best for name in (report.selected, "odens"))
    known = [(when, a, b) for (_, a), (_, b), when in zip(ours, paper, _WHEN, strict=True) if a]
    if held_out and known:
        when, error, baseline = known[-1]
        lead += (
            f" On episodes that it never saw, it misses {when} by {summary.millimetres(error)} mm "
            f"on average. The constants of ODENS 2013 miss by {summary.millimetres(baseline)} mm."
        )
    return lead


def _findings(report: BallReport, trial: Comparison) -> Iterator[Block]:
    yield from (Notice(_sentence(warning)) for warning in report.warnings)
    caption = "The ODENS paper's five quantities, each measured in its own phase of motion."
    yield Table(*summary.measured_rows(report), caption)
    yield ball_plots.trajectories(trial, report.selected)


_WHEN = ("the position 1 s ahead", "the position 2 s ahead", "the resting point")


def _prediction(report: BallReport, trial: Comparison, held_out: str | None) -> Iterator[Block]:
    scores = {name: trial.score(name) for name in trial.configs}
    if not any(error for _, error in scores[report.selected].best):
        yield "No episode is long enough to score a prediction one second ahead."
    else:
        yield (
            f"{len(trial.cases)} predictions, each from {trial.framing.frames} frames, start at "
            f"points spread over {summary.counted(len(trial.episodes), 'episode')}. "
            + (held_out or "The models were fitted to these same episodes, which flatters them.")
        )
        yield Table(
            *summary.error_rows(scores, report.selected), "Mean error in mm at 1 s / 2 s / rest."
        )
        launches = trial.from_launches()
        yield Table(
            *summary.error_rows({name: launches.score(name) for name in scores}, report.selected),
            "The same from each episode's first frames alone, where the ball has furthest to go.",
            folded=True,
        )
        yield ball_plots.errors_by_horizon(scores, report.selected)
    yield ball_plots.residuals(trial, report)


def _models(report: BallReport) -> Iterator[Block]:
    yield (
        "These values are fitted for prediction. In a model that does not suit the ball they "
        "make up for its form, and are not physical."
    )
    for name in sorted(report.models, key=lambda name: name != report.selected):
        fitted, rows = report.models[name], []
        for parameter in LADDER[name].parameters:
            estimate = fitted.parameters.get(parameter.name)
            value = f"{fitted.config.values[parameter.name]:.5g}"
            fixed = "best of a few choices" if len(parameter.choices) > 1 else "held fixed"
            rows.append(
                [
                    parameter.name,
                    value,
                    summary.interval(estimate) if estimate else fixed,
                    parameter.unit,
                ]
            )
        caption = " ".join([f"{name}: {LADDER[name].summary}.", *map(_sentence, fitted.warnings)])
        header = ["value", "fitted", "95 % interval", "unit"]
        yield Table(header, rows, caption, folded=name != report.selected)


def _episodes(stretches: Sequence[Stretch]) -> Iterator[Block]:
    fates = Counter((stretch.log, _fate(stretch)) for stretch in stretches)
    rows = [[log, fate, str(count)] for (log, fate), count in sorted(fates.items())]
    caption = "An episode is a stretch in which nothing touches the ball."
    yield Table(["log", "fate", "episodes"], rows, caption, folded=len(rows) > 30)
    listed = stretches[:_LISTED_EPISODES]
    yield Table(
        ["log", "time, s", "lasts, s", "travel, m", "after", "until", "fate"],
        [
            [
                s.log,
                f"{s.t if s.game_time is None else s.game_time:.2f}",
                f"{s.duration:.2f}",
                f"{s.travel:.2f}",
                s.begins,
                s.ends,
                _fate(s),
            ]
            for s in listed
        ],
        "Each episode" if listed == stretches else f"The first {len(listed)}; ball.json has all",
        folded=True,
    )


def _fate(stretch: Stretch) -> str:
    return f"not fitted: {stretch.dropped}" if stretch.dropped else "fitted"
