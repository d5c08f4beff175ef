"""`robot.json`: what the logs say of a robot, and its twin."""

from typing import Any, Literal, Self

from pitchfit.documents import Document, Estimate, Record
from pitchfit.robot.twin import Change, Twin


class Rung(Record):
    changes: int
    """Sets of values that are free, each of which changes as one."""
    held_out: float
    """Its cost on held-out windows above the best rung's, as a chi-squared."""


class Miss(Record):
    """The median over held-out windows, 0.2 s after the last frame that was used to start."""

    leg_joints: float
    """The mean over those joints, in radians."""
    torso: float
    """In metres."""


class Example(Record):
    """One joint's angle through one held-out window, a value a cycle, in radians."""

    measured: tuple[float, ...]
    known: tuple[float, ...]
    twin: tuple[float, ...]


class HeldOut(Record):
    windows: int
    known: Miss
    twin: Miss
    examples: dict[str, Example]
    """By the joint's name."""


class RobotFile(Document):
    """An identified robot. Values are in SI units; one that the logs cannot tell is null."""

    kind: Literal["robot"] = "robot"
    twin: Twin
    """The installed server's model, with every change that is needed."""
    known_delay: float
    changed: tuple[Change, ...] = ()
    """What the logs show to differ from the model that was known, whose value is `known`."""
    explained: bool
    """False if no member of the ladder explains the logs. The twin is then only the nearest."""
    measured: dict[str, Estimate]
    joints: dict[str, dict[str, Estimate]]
    masses: dict[str, Estimate]
    """Of each body."""
    seconds: float
    """Of logged motion."""
    late_actions: float
    """The share of the actions that missed their cycle."""
    ladder: tuple[Rung, ...]
    held_out: HeldOut | None = None
    warnings: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()

    @classmethod
    def assumed(cls, twin: Twin, unknown: Estimate) -> Self:
        """What stands for a robot of which there is no log."""
        measured = dict.fromkeys(("total_mass", "foot_friction", "delay"), unknown)
        nothing: dict[str, Any] = {"joints": {}, "masses": {}, "seconds": 0, "late_actions": 0}
        return cls(
            twin=twin,
            known_delay=twin.delay,
            explained=True,
            measured=measured,
            ladder=(),
            **nothing,
        )

    @property
    def has_changed(self) -> bool:
        return bool(self.changed) or not self.explained or self.twin.delay != self.known_delay

    @property
    def metrics(self) -> dict[str, float | None]:
        misses = self.held_out.twin if self.held_out else None
        return {
            "robot_changes": len(self.changed) + (self.twin.delay != self.known_delay),
            "robot_explained": float(self.explained) if self.seconds else None,
            **{f"robot_{name}": self.measured[name].value for name in ("total_mass", "delay")},
            "robot_leg_joint_error": misses.leg_joints if misses else None,
            "robot_torso_error": misses.torso if misses else None,
        }
