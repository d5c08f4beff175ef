"""Launching the ball as the trainer of a SimSpark or rcsssmj server, which share the command."""

import math
import time
from collections.abc import Callable, Iterator

from pitchfit.errors import PitchfitError
from pitchfit.recording.design import Launch, design_launches
from pitchfit.recording.following import Outcome, Sighting, follow
from pitchfit.recording.reposition import RepositionRule
from pitchfit.recording.watcher import BallWatcher
from pitchfit.servers.rcsssmj.trainer import Trainer

# A frame repeats the ball once its rotation has changed by 0.005, which is 0.55 mm of rolling for
# the larger ball. So any repeat restarts the timer, and a creeping ball is followed to its end.
STILL_DISTANCE, STILL_TIME = 0.0005, 1.0
INSIDE_THE_LINES = 0.92
# A strong kick on each server's usual field: (m/s, the field's width in metres).
_STRONG_KICKS = {"rcsssmj": (12.0, 68.0), "simspark": (9.0, 20.0)}
_STATE = ("x", "y", "z", "vx", "vy", "vz")
_RESUME = {"rcsssmj": b"(dropBall)", "simspark": b"(playMode PlayOn)"}


class Launcher:
    """`capture` is given each frame as a line, which makes a monitor log."""

    def __init__(
        self, trainer: Trainer, capture: Callable[[bytes], object], timeout: float
    ) -> None:
        self._trainer, self._capture, self._timeout = trainer, capture, timeout
        self.watcher = BallWatcher(trainer.name)
        self._latest = self._look()

    @property
    def rule(self) -> RepositionRule:
        """Ends a launch before the ball can reach a line, a post or the referee's notice."""
        return RepositionRule(
            out_time=0.0,
            in_time=STILL_TIME,
            movement_tolerance=STILL_DISTANCE,
            frontier_x=INSIDE_THE_LINES * self.watcher.field_length / 2,
            frontier_y=INSIDE_THE_LINES * self.watcher.field_width / 2,
        )

    def record(self, count: int, seed: int, top_speed: float | None = None) -> Iterator[Outcome]:
        """A launch that the referee interrupts, as at half-time, is made once more."""
        rule = self.rule
        if top_speed is None:
            speed, usual_width = _STRONG_KICKS[self.watcher.server]
            top_speed = speed * math.sqrt(min(1.0, self.watcher.field_width / usual_width))
        frontier = rule.frontier_x, rule.frontier_y
        for launch in design_launches(count, seed, frontier, self.watcher.ball_radius, top_speed):
            asked = dict(zip(_STATE, launch.position + launch.velocity, strict=True))
            for _ in range(2):
                track, ending = follow(self._launch(launch), self._look, rule)
                yield Outcome({"kind": launch.kind, **asked}, track, ending)
                if ending != "interrupted":
                    break

    def _launch(self, launch: Launch) -> Sighting:
        """The first frame that shows the launch: commands land some frames late."""
        deadline, sent = time.monotonic() + self._timeout, False
        while time.monotonic() < deadline:
            if not self._latest.free:
                self._resume_play()
                sent = False
            if not sent:
                self._trainer.place_ball(launch.position, launch.velocity)
                sent = True
            before, now = self._latest, self._look()
            reach = 0.1 + 2 * (math.hypot(*launch.velocity) + 1) * (now.time - before.time)
            moved = now.position != before.position
            if now.free and moved and math.dist(now.position, launch.position) < reach:
                return now
        raise self._ignored("move the ball")

    def _resume_play(self) -> None:
        if self.watcher.play_mode == "GameOver":
            raise PitchfitError(
                f"{self.watcher.address}: the game is over; restart the server, "
                "and record fewer launches or lengthen its halves"
            )
        self._trainer.send(_RESUME[self.watcher.server])
        deadline = time.monotonic() + self._timeout
        while not self._look().free:
            if time.monotonic() > deadline:
                raise self._ignored(f"leave {self.watcher.play_mode}")

    def _look(self) -> Sighting:
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            message = self._trainer.receive()
            if sighting := self.watcher.read(message):
                self._capture(message.rstrip(b"\r\n\0") + b"\n")
                self._latest = sighting
                return sighting
        raise PitchfitError(f"{self.watcher.address} sent no scene; give the server's monitor port")

    def _ignored(self, what: str) -> PitchfitError:
        return PitchfitError(
            f"{self.watcher.address} did not {what} within {self._timeout:g} s of the trainer's "
            "command; check that this is a running server and not a replay"
        )
