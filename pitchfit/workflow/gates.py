"""A profile's figures against its gates."""

from collections.abc import Mapping
from dataclasses import dataclass

from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.report.parts import Block, Notice, Section, Table
from pitchfit.workflow.findings import Metrics
from pitchfit.workflow.settings import Gate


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


def judge(gates: Mapping[str, Gate], metrics: Metrics, source: str) -> list[Verdict]:
    for name in sorted(gates.keys() - metrics.keys()):
        mend = suggestion(name, metrics) or f"; the figures are {', '.join(metrics)}"
        raise PitchfitError(f"{source}: no figure is called {name}{mend}")
    return [Verdict(name, gate, metrics[name]) for name, gate in gates.items()]


def failures(verdicts: list[Verdict]) -> str:
    return "; ".join(
        f"{v.name} is {v.shown}, and must be {v.rule}" for v in verdicts if not v.passed
    )


def gates_section(verdicts: list[Verdict]) -> Section:
    lead: Block = f"The config passed all {len(verdicts)} gates, and was exported."
    if failed := failures(verdicts):
        lead = Notice(f"The config was not exported: {failed}.")
    elif not verdicts:
        return Section("Gates", [Notice("This profile has no gates, so any fit is exported.")])
    rows = [[v.name, v.shown, v.rule, "passed" if v.passed else "FAILED"] for v in verdicts]
    header = ["figure", "measured", "gate", "result"]
    return Section("Gates", [lead, Table(header, rows, "The gates, in SI units.", not failed)])
