"""Teams' skills as rows of text, for the report and the terminal alike."""

import math
from collections.abc import Mapping

from pitchfit.ball.summary import counted
from pitchfit.documents import Estimate
from pitchfit.evaluation.matches.results import (
    FIGURES,
    Comparison,
    Distribution,
    Figure,
    Meaning,
    Skills,
    meaning_of,
)

Rows = tuple[list[str], list[list[str]]]
_EVENTS = {
    **{"kick": "kicks", "touch": "lesser touches", "fall": "falls"},
    **{"fall_by_another": "falls on meeting another robot"},
    **{"fall_after_kick": "other falls, just after its own kick", "foul": "fouls"},
}


def figure_rows(groups: Mapping[str, Skills]) -> Rows:
    """A column for each group. A figure that none of them shows is left out."""
    rows = []
    for name, meaning in FIGURES.items():
        figures = [skills.figures.get(name, Figure()) for skills in groups.values()]
        if any(figure.value is not None for figure in figures):
            rows.append([_label(meaning), *(_with_count(each, meaning) for each in figures)])
    for kind, label in _EVENTS.items():
        if any(counts := [skills.events.get(kind, 0) for skills in groups.values()]):
            rows.append([label, *map(str, counts)])
    return ["", *groups], rows


def kick_rows(groups: Mapping[str, Skills]) -> Rows:
    rows = [
        [
            name,
            kind,
            str(model.count),
            _spread(model.speed, 1),
            _spread(model.angle, 0, math.degrees(1)),
            _spread(model.elevation, 0, math.degrees(1)),
            _spread(model.distance, 1),
            f"{model.cut_short} of {model.distance.mean.count}" if model.cut_short else "",
        ]
        for name, skills in groups.items()
        for kind, model in skills.kicks.items()
    ]
    header = ["", "kind", "kicks", "launch, m/s", "to its left, deg", "upward, deg"]
    return [*header, "free distance, m", "cut short"], rows


def difference_rows(comparison: Comparison) -> Rows:
    rows = []
    for name, each in comparison.differences.items():
        meaning = meaning_of(name)
        both = (number(value, meaning) for value in (each.first, each.second))
        clear = ("higher" if each.first > each.second else "lower") * each.is_clear
        shown = _with_interval(each, meaning, "+") + " (one sample)" * (each.low is None)
        rows.append([_label(meaning), *both, shown, clear])
    return ["", comparison.first, comparison.second, "difference (95 % interval)", "clearly"], rows


def number(value: float, meaning: Meaning, sign: str = "") -> str:
    return f"{100 * value:{sign}z.0f}" if meaning.unit == "%" else f"{value:{sign}z.2f}"


def _label(meaning: Meaning) -> str:
    return f"{meaning.label}, {meaning.unit}".removesuffix(", ")


def _with_interval(estimate: Estimate, meaning: Meaning, sign: str = "") -> str:
    value, low, high = (
        "" if end is None else number(end, meaning, sign)
        for end in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})" if low else value


def _with_count(figure: Figure, meaning: Meaning) -> str:
    if figure.value is None:
        return "not seen"
    count = (
        f"{figure.count} s" if meaning.counted == "s" else counted(figure.count, meaning.counted)
    )
    return f"{_with_interval(figure, meaning)}, {count}"


def _spread(values: Distribution, decimals: int, scale: float = 1.0) -> str:
    if values.mean.value is None:
        return "unknown"
    spread = "" if values.sd is None else f" ± {scale * values.sd:.{decimals}f}"
    return f"{scale * values.mean.value:z.{decimals}f}{spread}"
