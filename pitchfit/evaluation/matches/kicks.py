"""A kick's kind, angles and free distance."""

import math
from dataclasses import dataclass

import numpy as np

from pitchfit.ball.config import BallConfig
from pitchfit.ball.prediction import Ball
from pitchfit.ball.state import Array
from pitchfit.evaluation.matches.contacts import Contact
from pitchfit.evaluation.matches.timeline import NO_PLAY, OPEN_PLAY, Player, Timeline

STRENGTHS = {"soft": 3.5, "medium": 7.5, "hard": math.inf}
"""The launch speed up to which a kick is called so, in m/s."""
LOFTED = math.radians(20)
REACHED = 2.0
"""A robot has reached the ball within this many torso heights."""
_BEARINGS = ("forward", "left", "backward", "right")
_LAST_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Kick:
    player: Player
    is_modelled: bool
    """Whether it is of the game, and its launch was seen."""
    speed: float
    angle: float
    elevation: float
    wait: float
    """Seconds since the robot reached the ball."""
    is_restart: bool
    place: Array
    rests: bool
    times: Array
    path: Array
    """The last frames in which the ball is free."""

    @classmethod
    def of(cls, line: Timeline, contact: Contact, previous: Contact | None) -> "Kick":
        """`previous` is the kick before it."""
        player, frame = line.players[contact.player], contact.frame
        x, y, z = contact.velocity
        angle = math.remainder(math.atan2(y, x) - line.yaws[contact.player, frame], math.tau)
        # What cut it short may already show in the last frame.
        last = contact.free_until + (contact.rests or contact.free_until < contact.free_from + 2)
        free = slice(min(max(contact.free_from, last - _LAST_FRAMES), last - 1), last)
        since = slice(previous.frame + 1 if previous else 0, frame + 1)
        gaps = np.linalg.norm(line.torsos[contact.player, since, :2] - line.ball[since, :2], axis=1)
        away = ~(gaps < REACHED * player.height) | line.ball_jumps[since]
        reached = min(since.start + max(np.flatnonzero(away), default=0), frame)
        return cls(
            player=player,
            is_modelled=bool(line.playing[frame]) and not contact.annulled,
            speed=contact.speed,
            # Backward kicks lie on both sides of a half turn, so they are kept together.
            angle=angle % math.tau if abs(angle) > 0.75 * math.pi else angle,
            elevation=math.atan2(max(z, 0), math.hypot(x, y)),
            wait=contact.t - float(line.t[reached]),
            is_restart=line.modes[frame - 1] not in (*OPEN_PLAY, *NO_PLAY),
            place=contact.place,
            rests=contact.rests,
            times=line.t[free].copy(),
            path=line.ball[free].copy(),
        )

    @property
    def kind(self) -> str:
        strength = next(name for name, limit in STRENGTHS.items() if self.speed < limit)
        bearing = _BEARINGS[round(self.angle / (math.pi / 2)) % 4]
        return f"{strength} {'lofted ' * (self.elevation >= LOFTED)}{bearing}"

    def distance(self, ball: BallConfig | None) -> float | None:
        """To where the ball stopped, or to where `ball` says it would have."""
        if self.rests:
            return math.dist(self.path[-1, :2], self.place[:2])
        if ball is None or len(self.times) < 2:
            return None
        rest = Ball.from_frames(ball, self.times, self.path).rest()
        return math.dist(rest[:2], self.place[:2])
