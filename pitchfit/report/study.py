"""The report of `pitchfit tune-agent`."""

from pitchfit.report.parts import (
    ACTUAL,
    FITTED,
    MUTED,
    PALETTE,
    Block,
    Notice,
    Picture,
    Section,
    Table,
    new_figure,
    picture,
)
from pitchfit.tuning.agents.results import StudyResult

MOST_DRAWN = 20


def study_sections(result: StudyResult, failures: str) -> list[Section]:
    """`failures` is the folder that has the output of the failed attempts."""
    verdict = result.verdict if result.improved else Notice(result.verdict)
    names = dict.fromkeys([*result.start, *result.winner])
    sides = (result.start, result.winner)
    rows = [[name, *(f"{s[name]:.4g}" if name in s else "-" for s in sides)] for name in names]
    compared = Table(["", "start", "winner"], rows, "Means on the seeds that the search never saw.")
    kept = f" Each one's output and file are in {failures}." if result.failures else ""
    return [
        Section("Result", [compared] if rows else [], [verdict]),
        Section("Search", [_curve(result)] if result.curve else [], [result.tally + kept]),
        _parameters(result),
    ]


def _curve(result: StudyResult) -> Picture:
    from matplotlib.ticker import MaxNLocator

    figure = new_figure()
    axes = figure.subplots()
    numbers = [step.generation for step in result.curve]
    axes.plot(numbers, [s.best for s in result.curve], ".-", color=FITTED, label="best candidate")
    axes.plot(numbers, [s.median for s in result.curve], ".-", color=MUTED, label="median")
    gain, sign = result.gain, 1 if result.goal == "maximise" else -1
    if gain.low is not None and gain.high is not None:
        start, winner = result.start["score"], result.winner["score"]
        axes.axhline(start, color=ACTUAL, linestyle="--", linewidth=1, label="start, unseen seeds")
        axes.axhline(winner, color=PALETTE[0], linewidth=1, label="winner, unseen seeds")
        ends = (start + sign * gain.low, start + sign * gain.high)
        axes.axhspan(*ends, color=PALETTE[0], alpha=0.15, linewidth=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="generation", ylabel=f"score, {'higher' if sign > 0 else 'lower'} is better")
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return picture(
        figure,
        "curve",
        "A generation's best is partly luck, so trust the unseen seeds. The band is the 95 % "
        "interval of the winner's gain over the start.",
    )


def _parameters(result: StudyResult) -> Section:
    ranked = sorted(result.parameters.items(), key=lambda item: -(item[1].influence or 0))
    mattered = [key for key, each in ranked if each.mattered]
    more = f" and {len(mattered) - 8} more" if len(mattered) > 8 else ""
    lead = (
        f"These mattered, the most first: {', '.join(mattered[:8])}{more}."
        if mattered
        else "No single parameter's effect stands out from chance in so few candidates."
        + (f" The likeliest is {ranked[0][0]}." if ranked[0][1].influence else "")
    )
    rows = [
        [
            key,
            *(f"{value:.5g}" for value in (each.start, each.winner, each.low, each.high)),
            "-" if each.influence is None else f"{100 * each.influence:.1f} %",
            "yes" if each.mattered else "",
            each.at_bound or "",
        ]
        for key, each in ranked
    ]
    header = ["parameter", "start", "winner", "low", "high", "influence", "mattered", "at bound"]
    caption = f"All {len(rows)} parameters."
    blocks: list[Block] = [Table(header, rows, caption, folded=len(rows) > MOST_DRAWN)]
    if ranked[0][1].influence is not None:
        blocks.insert(0, _influences(result, [key for key, _ in ranked[:MOST_DRAWN]]))
    return Section("Parameters", blocks, [lead, *map(Notice, result.warnings)])


def _influences(result: StudyResult, keys: list[str]) -> Picture:
    figure = new_figure(1.3 + 0.26 * len(keys))
    left, right = figure.subplots(1, 2, sharey=True)
    shown, rows = [result.parameters[key] for key in keys], range(len(keys))
    colours = [FITTED if each.mattered else MUTED for each in shown]
    left.barh(rows, [100 * (each.influence or 0) for each in shown], color=colours)
    left.set_yticks(rows, [k if len(k) < 50 else f"...{k[-46:]}" for k in keys], parse_math=False)
    left.set(xlabel="share of the ranking explained (%)", ylim=(len(keys) - 0.5, -0.5))
    starts = [(each.start - each.low) / (each.high - each.low) for each in shown]
    winners = [(each.winner - each.low) / (each.high - each.low) for each in shown]
    right.hlines(rows, starts, winners, color=MUTED, linewidth=1)
    right.plot(starts, rows, "o", color=ACTUAL, markerfacecolor="white", label="start")
    right.plot(winners, rows, "o", color=PALETTE[0], label="winner")
    for bound in (0, 1):
        right.axvline(bound, color=MUTED, linewidth=0.8, linestyle=":")
    right.set_xticks([0, 1], ["low", "high"])
    right.set(
        xlabel="place between the bounds", xlim=(min(*starts, 0) - 0.05, max(*starts, 1) + 0.05)
    )
    figure.legend(loc="outside lower right", ncols=2, frameon=False)
    return picture(
        figure,
        "parameters",
        "How much of the ranking within generations each parameter explains; blue is more than "
        "chance would, though one in ten of those is a false alarm. One that acts only together "
        "with others can still be grey.",
    )
