"""The report's sections on the ball."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pitchfit.ball import summary
from pitchfit.ball.episodes.episode import Stretch
from pitchfit.ball.evaluate.scoring import HORIZONS, Comparison
from pitchfit.ball.fit.rates import NOT_VISCOUS
from pitchfit.ball.models import LADDER
from pitchfit.ball.results import BallReport
from pitchfit.report import ball_plots
from pitchfit.report.parts import Block, Notice, Section, Table

_LISTED_EPISODES = 500
_MEANINGS = {
    "alpha_flying": "deceleration in the air, over speed",
    "alpha_rolling": "deceleration on the ground, over speed",
    "e_n": "share of the vertical speed that the first bounce keeps",
    "e_t": "share of the horizontal speed that the first bounce keeps",
    "e_n_growth": "factor on e_n from one bounce to the next",
}


def ball_sections(report: BallReport, trial: Comparison, held_out: str | None) -> list[Section]:
    """`held_out` says how the trial's episodes were kept from the fit, if they were."""
    return [
        Section("Ball", list(_findings(report, trial)), list(_lead(report, trial, held_out))),
        Section("Prediction", list(_prediction(report, trial, held_out))),
        Section("Models", list(_models(report))),
        Section("Episodes", list(_episodes(report.episodes))),
    ]


def advice_section(advice: Sequence[str]) -> Section:
    return Section("What to record next", advice or ["Nothing is missing from these logs."])


def _sentence(text: str) -> str:
    # A file's or a value's name keeps its case.
    first = text.partition(" ")[0]
    return f"{text[0].upper() if first.isalpha() else text[0]}{text[1:]}."


def _lead(report: BallReport, trial: Comparison, held_out: str | None) -> Iterator[str | Notice]:
    used = summary.counted(sum(each.dropped is None for each in report.episodes), "episode")
    yield (
        f"The ball moves freely in {used}. The model that suits them is {report.selected}: "
        f"{LADDER[report.selected].summary}."
    )
    errors, warnings = list(_errors(trial, report.selected)) if held_out else [], _warnings(report)
    yield from errors
    yield from (Notice(_sentence(warning)) for warning in warnings[:1])
    more = "Read the other warnings below. " if len(warnings) > 1 else ""
    yield more + (
        "`pitchfit export` writes this ball for your agent, and `pitchfit check` tells whether it "
        "still holds on new logs."
        if errors
        else "No prediction could be tested, so record more launches that roll out before you "
        "rely on it."
    )


def _errors(trial: Comparison, selected: str) -> Iterator[str]:
    ours, paper = trial.score(selected), trial.score("odens").from_positions
    whens = ("the position 1 s ahead", "the position 2 s ahead", "the resting point")
    scored = [pair for pair in zip(HORIZONS, whens, strict=True) if dict(paper)[pair[0]]]
    for horizon, when in scored[-1:]:
        plain, turning, published = (
            summary.millimetres(getattr(errors, horizon, None))
            for errors in (ours.from_positions, ours.with_rotation, paper)
        )
        line = (
            f"From {trial.framing.frames} positions of a ball that the fit never saw, it misses "
            f"{when} by {plain} mm on average, and the published constants of ODENS 2013 miss by "
            f"{published} mm."
        )
        yield line + bool(ours.with_rotation) * (
            f" With the ball's rotation, which these logs have but an agent cannot see, it misses "
            f"by {turning} mm."
        )


def _warnings(report: BallReport) -> list[str]:
    """The viscous law is that of `paper` alone."""
    is_viscous = report.selected == "paper"
    return [each for each in report.warnings if is_viscous or not each.startswith(NOT_VISCOUS)]


def _findings(report: BallReport, trial: Comparison) -> Iterator[Block]:
    warnings = _warnings(report)
    yield from (Notice(_sentence(warning)) for warning in warnings[1:])
    header, rows = summary.measured_rows(report)
    yield Table(
        [*header, "meaning"],
        [[*row, _MEANINGS[name]] for row, name in zip(rows, report.measured, strict=True)],
        "The five quantities of the ODENS 2013 team description, each measured in its own phase of "
        "motion, beside that team's values for SimSpark.",
    )
    for remark in (each for each in report.warnings if each not in warnings):
        yield f"{_sentence(remark)} The selected model does not rest on that law."
    yield ball_plots.trajectories(trial, report.selected)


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
        is_rival = name != report.selected
        caption = f"{name}{'' if is_rival else ' (selected)'}: {LADDER[name].summary}."
        yield Table(*summary.value_rows(report.models[name]), caption, folded=is_rival)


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
