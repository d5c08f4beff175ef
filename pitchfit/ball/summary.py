"""The fit's figures as rows of text, for the terminal and the report."""

from collections.abc import Mapping

from pitchfit.ball.evaluate.baselines import ODENS, TITLES
from pitchfit.ball.fit.intervals import LONE_EPISODE_NOTE
from pitchfit.ball.results import UNITS, BallReport, Errors, FittedModel, Score
from pitchfit.documents import Estimate

Rows = tuple[list[str], list[list[str]]]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def interval(estimate: Estimate) -> str:
    """With as many digits as tell its ends apart."""
    if estimate.low is None:
        return ""
    ends = [
        [f"{end:.{digits}g}" for end in (estimate.low, estimate.high)] for digits in range(4, 9)
    ]
    return " to ".join(next((pair for pair in ends if pair[0] != pair[1]), ends[0]))


def millimetres(metres: float | None) -> str:
    if metres is None:
        return "-"
    return f"{metres * 1000:.1f}" if metres < 0.1 else f"{metres * 1000:.0f}"


def by_horizon(errors: Errors | None) -> str:
    return " / ".join(millimetres(error) for _, error in errors) if errors else ""


def measured_rows(report: BallReport) -> Rows:
    rows = [
        [
            f"{name}, {UNITS[name]}" if UNITS.get(name) else name,
            "not measured" if estimate.value is None else f"{estimate.value:.4g}",
            interval(estimate) + " (a guess)" * (estimate.reason == LONE_EPISODE_NOTE),
            f"{ODENS[name]:g}" if name in ODENS else "",
        ]
        for name, estimate in report.measured.items()
    ]
    return ["quantity", "measured", "95 % interval", "ODENS 2013"], rows


def value_rows(model: FittedModel) -> Rows:
    """A model's own values, with their units and meanings."""
    config, rows = model.config, []
    for parameter in config.physics.parameters:
        if parameter.name in config.assumed:
            basis = "assumed, not fitted"
        elif parameter.name in model.parameters:
            basis = interval(model.parameters[parameter.name])
        else:
            basis = "best of a few choices" if len(parameter.choices) > 1 else "held fixed"
        value = f"{config.values[parameter.name]:.4g} {parameter.unit}".strip()
        rows.append([parameter.name, value, basis, parameter.meaning])
    return ["name", "value", "95 % interval", "meaning"], rows


def error_rows(scores: Mapping[str, Score], selected: str) -> Rows:
    """Mean errors in millimetres at 1 s, 2 s and rest."""
    rows = [
        [
            f"{name} (selected)" if name == selected else TITLES.get(name, name),
            by_horizon(score.from_positions),
            by_horizon(score.with_rotation),
        ]
        for name, score in scores.items()
    ]
    columns = 3 if any(score.with_rotation for score in scores.values()) else 2
    return ["model", "from positions", "with rotation"][:columns], [row[:columns] for row in rows]


def held_out_scores(report: BallReport) -> dict[str, Score]:
    fitted = {name: model.held_out for name, model in report.models.items() if model.held_out}
    return fitted | report.baselines if fitted else {}
