"""What each way of playing the ball is worth, in goals: by where it goes, and who gets it next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pitchfit.agent.soccer.config import Judgement
from pitchfit.agent.soccer.options import DRIBBLE, Options
from pitchfit.agent.soccer.percept import Pitch
from pitchfit.agent.soccer.racing import Runner
from pitchfit.gait.skills.steering import Course

BODY = 0.4
"""A ball that passes this near a robot's middle is stopped, in standing heights."""
REACTION_SECONDS = 0.6
AT_THE_GOAL, WITHOUT_THE_BALL = 0.7, 0.3
"""What having the ball in the goal's mouth is worth, and the share of that without having it."""
WIDENESS = 1.5
"""A metre toward the touchline takes the ball this much further from a goal."""


def chance(deviations: np.ndarray) -> np.ndarray:
    """The normal distribution's, to 0.01."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.851 * deviations))


def _within(off: np.ndarray, half: np.ndarray, sd: np.ndarray) -> np.ndarray:
    return np.asarray(chance((half - off) / sd) - chance((-half - off) / sd))


@dataclass(frozen=True)
class Prospects:
    pitch: Pitch
    runner: Runner
    judgement: Judgement
    radius: float
    """The ball's."""
    mates: Sequence[Course]
    rivals: Sequence[Course]

    def of_ball(self, places: np.ndarray, ours: np.ndarray | float) -> np.ndarray:
        """A ball at each of `places`, which our team is next to play with the chance `ours`."""
        half, scale = self.pitch.length / 2, self.judgement.danger * self.pitch.length
        theirs, own = (
            np.exp(-np.hypot(end - places.real, WIDENESS * places.imag) / scale)
            for end in (half, -half)
        )
        held = 1 - WITHOUT_THE_BALL
        threat = AT_THE_GOAL * ((1 - held * (1 - ours)) * theirs - (1 - held * ours) * own)
        # Whoever plays it next gains a kick's length or so.
        return np.asarray(
            threat + self.judgement.progress * (places.real / half + 0.6 * (ours - 0.5))
        )

    def of_options(
        self, options: Options, origins: np.ndarray, may_score: bool, may_follow: bool
    ) -> np.ndarray:
        """Once it has been played from its origin. It is stopped, scores, goes out, or rests."""
        rests = origins + options.reach * np.exp(1j * options.bearings[:, -1])
        half = complex(self.pitch.length, self.pitch.width) / 2
        beyond = np.maximum(np.abs(rests.real) - half.real, np.abs(rests.imag) - half.imag)
        scatter = options.reach * np.hypot(options.distance_sd, options.direction_sd) / 1.4
        out = chance(beyond / scatter)
        ends = self._on_the_pitch(origins, rests)
        ours = self._first_to(options, origins, ends, may_follow)
        worth = (1 - out) * self.of_ball(ends, ours) + out * self.of_ball(0.75 * ends, 0.0)
        if may_score:
            worth += self._goal(options, origins) * (1 + self.judgement.progress - worth)
        in_the_way = [(each.place, False) for each in self.mates]
        in_the_way += [(each.place, True) for each in self.rivals]
        for place, is_rival in sorted(in_the_way, key=lambda each: -abs(each[0] - origins[0])):
            stopped = self._stopped(options, origins, place, is_rival)
            worth += stopped * (self.of_ball(np.array(place), 0.3 if is_rival else 0.7) - worth)
        return np.asarray(worth)

    def _on_the_pitch(self, origins: np.ndarray, rests: np.ndarray) -> np.ndarray:
        """Each rest, or the point at which the ball leaves the pitch on its way there."""
        ways, shares = rests - origins, np.ones(len(rests))
        for part, size in ((np.real, self.pitch.length), (np.imag, self.pitch.width)):
            room = size / 2 - np.sign(part(ways)) * part(origins)
            shares = np.minimum(shares, np.maximum(room, 0) / (np.abs(part(ways)) + 1e-9))
        return np.asarray(origins + shares * ways)

    def _first_to(
        self, options: Options, origins: np.ndarray, ends: np.ndarray, may_follow: bool
    ) -> np.ndarray:
        def soonest(team: Sequence[Course]) -> np.ndarray:
            times = [self.runner.seconds_to(each, ends) for each in team]
            return np.asarray(np.min([np.full(len(ends), 60.0), *times], axis=0))

        ours = soonest(self.mates)
        if may_follow:
            # A kick ends in a few slow steps, and a touch does not.
            start = np.where(options.kick == DRIBBLE, 0.0, 1.0)
            ours = np.minimum(ours, start + np.abs(ends - origins) / self.runner.speed)
        # Being there long before the ball counts for less.
        rolling = options.seconds[:, -1] / 2
        lead = np.hypot(soonest(self.rivals), rolling) - np.hypot(ours, rolling)
        return chance(lead / (2 * self.judgement.doubt))

    def _goal(self, options: Options, origins: np.ndarray) -> np.ndarray:
        mouth = self.pitch.goal_width / 2 - self.radius
        left, right = (complex(self.pitch.length / 2, y) - origins for y in (mouth, -mouth))
        way = (left * np.abs(right) + right * np.abs(left)) / (np.abs(left) + np.abs(right))
        there = options.station(np.abs(way)[:, None])
        off = np.angle(way * np.exp(-1j * options.bearings[there][:, 0]))
        true = _within(off, np.abs(np.angle(left / right)) / 2, options.direction_sd)
        far = chance((1 - (np.abs(way) + self.radius) / options.reach) / options.distance_sd)
        low = options.heights[there][:, 0] < self.pitch.goal_height - 2 * self.radius
        return np.asarray(true * far * low)

    def _stopped(
        self, options: Options, origins: np.ndarray, robot: complex, blocks: bool
    ) -> np.ndarray:
        way, size = robot - origins, self.runner.size
        distance = np.abs(way) + 1e-9
        there = options.station(distance[:, None])
        moving = np.maximum(options.seconds[there][:, 0] - REACTION_SECONDS, 0)
        reach = BODY * size + self.judgement.side_step * size * moving * blocks
        off = np.angle(way * np.exp(-1j * options.bearings[there][:, 0]))
        in_the_way = _within(off, np.arctan(reach / distance), options.direction_sd + 0.01)
        on_pitch = abs(robot.real) < self.pitch.length / 2
        low = options.heights[there][:, 0] < 1.5 * size
        return np.asarray(in_the_way * (distance < options.reach) * low * on_pitch)
