"""What a server tells a player each cycle, and what an adapter must do.

Everything is in the team's frame, whichever side it plays on: the origin at the centre spot, and
the opponents' goal along +x. Points on the ground are complex numbers, x + iy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, cast, runtime_checkable

import numpy as np

from pitchfit.agent.soccer.config import Share

Mode = Literal[
    "line_up",
    "play_on",
    "our_kick_off",
    "their_kick_off",
    "our_free_kick",
    "their_free_kick",
    "our_goal_kick",
    "their_goal_kick",
    "our_pass",
    "their_pass",
    "game_over",
]
"""`line_up` is before the kick-off and after a goal. A `pass` is SimSpark's pass mode, in which
opponents keep `PASS_DISTANCE` from the ball. Any other restart is a free kick."""
PASS_DISTANCE = 1.0


def mode_from(name: str, left: bool) -> Mode:
    """From a play mode as SimSpark and rcsssmj name it, for the team on that side."""
    kind, _, side = name.lower().rpartition("_")
    if side == "beforekickoff" or kind == "goal":
        return "line_up"
    if side not in ("left", "right"):
        return "game_over" if side == "gameover" else "play_on"
    owner = "our" if (side == "left") == left else "their"
    restarts = {"kickoff": "kick_off", "goal_kick": "goal_kick", "pass": "pass"}
    return cast(Mode, f"{owner}_{restarts.get(kind, 'free_kick')}")


@dataclass(frozen=True)
class Pitch:
    length: float
    width: float
    goal_width: float
    goal_height: float
    goal_area: tuple[float, float]
    """Its depth and width."""
    circle: float
    """The centre circle's radius, which is also what opponents must keep from a free kick."""

    def point(self, share: Share) -> complex:
        return complex(share[0] * self.length / 2, share[1] * self.width / 2)

    def share(self, point: complex) -> Share:
        return 2 * point.real / self.length, 2 * point.imag / self.width


@dataclass(frozen=True)
class Percept:
    time: float
    senses: np.ndarray
    """As `Walker.step` takes them, with the torso's pose on the field."""
    mode: Mode
    pitch: Pitch | None
    """None until the adapter can tell which it is."""
    ball: np.ndarray | None = None
    """Its centre, if it was seen this cycle."""
    ball_error: float = 0.005
    """The standard deviation of each coordinate of that."""
    teammates: Mapping[int, complex] = field(default_factory=dict)
    opponents: Mapping[int, complex] = field(default_factory=dict)
    """Those seen this cycle, by shirt number."""
    heard: Sequence[bytes] = ()
    """What teammates said."""
    score: tuple[int, int] = (0, 0)
    """Ours and theirs."""
    on_right: bool = False
    """Whether the team's frame is the server's, turned half round."""


class SoccerBody(Protocol):
    """`perceive` and one answer (`answer` or `line_up`) take turns, once a cycle."""

    def perceive(self) -> Percept: ...

    def answer(self, motors: np.ndarray, say: bytes = b"") -> None:
        """`say` is at most `radio.SIZE` bytes, of any values."""

    def line_up(self, place: complex) -> None:
        """Ask to be put there, facing the opponents' goal."""


@runtime_checkable
class PassingBody(Protocol):
    """On a server that has a pass mode."""

    def ask_for_pass(self) -> None:
        """With the next answer. The referee grants it only to a player alone at a still ball."""
