"""A profile's figures against its gates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pitchfit.agent.config import AgentConfig
from pitchfit.documents import suggestion
from pitchfit.errors import PitchfitError
from pitchfit.report.parts import Notice, Section, Table
from pitchfit.workflow.findings import Metrics
from pitchfit.workflow.settings import Gate
from pitchfit.workflow.stage import PARAMS

_ALWAYS = {
    "walk_top_speed": Gate(min=0.1),
    "walk_tracking_error": Gate(max=0.5),
    "nao_top_speed": Gate(min=0.1),
    "nao_sprint_falls": Gate(max=0.5),
    "nao_get_ups": Gate(min=0.5),
}
_IF_TRIED = {"play_long_kick": Gate(min=1.0), "play_get_ups": Gate(min=0.5)}

_SLACK = {"walk_top_speed": 0.05, "nao_top_speed": 0.1, "play_long_kick": 0.3}
"""The share by which another run of an equally good config may fall short."""
_SHARES = ("play_get_ups", "nao_get_ups")
_FALLS = ("sprint", "command", "tracking")
_CAPTION = "The gates: limits, in SI units, that a config must keep to be exported."
_BUILT_IN, _LAST_EXPORT = " by default", " to match the last export, which you may delete"


@dataclass(frozen=True)
class Verdict:
    name: str
    gate: Gate
    value: float | None
    why: str = ""
    """Of a gate that the user did not write."""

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
        rule = " and ".join(f"{words} {end:.4g}" for words, end in ends if end is not None)
        return rule + self.why


def default_gates(metrics: Metrics) -> dict[str, Gate]:
    """What any walk and any skills must pass. They only tell a broken one from a working one."""
    gates = {
        f"walk_{kind}_falls": Gate(max=runs // runs_a_fall)
        for kind, runs_a_fall in (("sprint", 10), ("command", 5), ("tracking", 5))
        if (runs := metrics.get(f"walk_{kind}_runs"))
    }
    gates |= {name: gate for name, gate in _ALWAYS.items() if name in metrics}
    return gates | {name: gate for name, gate in _IF_TRIED.items() if metrics.get(name) is not None}


def never_worse(last: Mapping[str, float], metrics: Metrics) -> dict[str, Gate]:
    """What the last export's figures ask of a new walk and new skills, allowing for chance."""
    gates = {n: Gate(min=(1 - slack) * last[n]) for n, slack in _SLACK.items() if n in last}
    gates |= {name: Gate(min=last[name] - 0.25) for name in _SHARES if name in last}
    for falls, runs in ((f"walk_{kind}_falls", f"walk_{kind}_runs") for kind in _FALLS):
        if last.get(runs) and (now := metrics.get(runs)):
            gates[falls] = Gate(max=math.floor((last[falls] / last[runs] + 0.1) * now))
    return {name: gate for name, gate in gates.items() if metrics.get(name) is not None}


def verdicts_on(
    new: AgentConfig, metrics: Metrics, own: Mapping[str, Gate], last: AgentConfig | None
) -> list[Verdict]:
    """The user's gates, the default ones for the other figures, and those of the last export."""
    if is_adapted(new):
        own = {name: gate for name, gate in own.items() if not gate.only_stock}
    verdicts = judge(own, metrics, f"{PARAMS}, the gates of {new.profile}")
    further = [(_BUILT_IN, {n: g for n, g in default_gates(metrics).items() if n not in own})]
    if last and _same_physics(last, new) and (last.walk, last.play) != (new.walk, new.play):
        further.append((_LAST_EXPORT, never_worse(last.validation, metrics)))
    return verdicts + [
        Verdict(name, gate, metrics[name], why)
        for why, gates in further
        for name, gate in gates.items()
    ]


def is_adapted(config: AgentConfig) -> bool:
    return bool(config.walk and config.walk.twin) or bool(config.validation.get("walk_adapted"))


def _same_physics(last: AgentConfig, new: AgentConfig) -> bool:
    if not (last.walk and new.walk and last.walk.physics.agrees_with(new.walk.physics)):
        return False
    before, now = (each.provenance.parameters.get("server_model") for each in (last, new))
    # The first release did not record the server's model.
    return before == now if before else not is_adapted(new)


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
        mend = "The sections below show why. Mend the logs, the tuning or the gate, and run again."
        lead = Notice(f"The config was not exported: {failed}. {mend}")
    elif not verdicts:
        alone = Notice("This profile has no gates, so any fit is exported.")
        return Section("Gates", [], [*notices, alone])
    rows = [[v.name, v.shown, v.rule, "passed" if v.passed else "FAILED"] for v in verdicts]
    table = Table(["figure", "measured", "gate", "result"], rows, _CAPTION, not failed)
    return Section("Gates", [table], [*notices, lead])
