"""A profile's figures against its gates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.report.parts import Notice, Section, Table
from pitchfit.workflow.findings import Metrics
from pitchfit.workflow.settings import Gate

_ALWAYS = {
    "walk_top_speed": Gate(min=0.1),
    "walk_tracking_error": Gate(max=0.5),
    "nao_top_speed": Gate(min=0.1),
    "nao_sprint_falls": Gate(max=0.5),
    "nao_get_ups": Gate(min=0.5),
}
_IF_TRIED = {"play_long_kick": Gate(min=1.0), "play_get_ups": Gate(min=0.5)}


@dataclass(frozen=True)
class Verdict:
    name: str
    gate: Gate
    value: float | None

    @property
    def passed(self) -> bool:
        """What was not measured does not pass."""
        low, high = self.gate.min, self.gate.max
        return (
            self.value is not None
            and (low is None or self.value >= low)
            and (high is None or self.value <= high)
        )

    @property
    def shown(self) -> str:
        return "not measured" if self.value is None else f"{self.value:.4g}"

    @property
    def rule(self) -> str:
        ends = (("at least", self.gate.min), ("at most", self.gate.max))
        return " and ".join(f"{words} {end:g}" for words, end in ends if end is not None)


def default_gates(metrics: Metrics) -> dict[str, Gate]:
    """What any walk and any skills must pass. They only tell a broken one from a working one."""
    gates = {
        f"walk_{kind}_falls": Gate(max=runs // runs_a_fall)
        for kind, runs_a_fall in (("sprint", 10), ("command", 5), ("tracking", 5))
        if (runs := metrics.get(f"walk_{kind}_runs"))
    }
    gates |= {name: gate for name, gate in _ALWAYS.items() if name in metrics}
    return gates | {name: gate for name, gate in _IF_TRIED.items() if metrics.get(name) is not None}


def judge(gates: Mapping[str, Gate], metrics: Metrics, source: str) -> list[Verdict]:
    for name in sorted(gates.keys() - metrics.keys()):
        mend = suggestion(name, metrics) or f"; the figures are {', '.join(metrics)}"
        raise PitchfitError(f"{source}: no figure is called {name}{mend}")
    return [Verdict(name, gate, metrics[name]) for name, gate in gates.items()]


def failures(verdicts: list[Verdict]) -> str:
    return "; ".join(
        f"{v.name} is {v.shown}, and must be {v.rule}" for v in verdicts if not v.passed
    )


def gates_section(verdicts: list[Verdict], notices: Sequence[Notice] = ()) -> Section:
    """`notices` come first, and so open the report."""
    count = f"all {len(verdicts)} gates" if len(verdicts) > 1 else "its one gate"
    lead: str | Notice = f"The config passed {count}, and was exported."
    if failed := failures(verdicts):
        lead = Notice(f"The config was not exported: {failed}.")
    elif not verdicts:
        alone = Notice("This profile has no gates, so any fit is exported.")
        return Section("Gates", [], [*notices, alone])
    rows = [[v.name, v.shown, v.rule, "passed" if v.passed else "FAILED"] for v in verdicts]
    table = Table(
        ["figure", "measured", "gate", "result"], rows, "The gates, in SI units.", not failed
    )
    return Section("Gates", [table], [*notices, lead])
