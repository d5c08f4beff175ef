"""The model, run with trial values beside a log, and how far it departs from it."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from pitchfit.agent.hexapod import CENTIMETRE
from pitchfit.hexapod.identification.rhythm import Rhythm, noise_of
from pitchfit.hexapod.model import foot_limit
from pitchfit.hexapod.motion import Floats, Motion
from pitchfit.hexapod.setup import DRIVES, FLOOR, Setup
from pitchfit.hexapod.simulation import MAX_SECONDS, Unstable, simulate

LEAD_IN = 3.0
"""The most seconds, in whole cycles, that the model walks before a log that begins in mid-walk."""
CHANNELS = {
    "legs": slice(0, 6),
    "feet": slice(6, 12),
    "bends": slice(12, 14),
    "tilt": slice(14, 16),
    "height": slice(16, 17),
}
MODEL_ERROR = {"legs": 0.01, "feet": 0.001, "bends": 0.01, "tilt": 0.01, "height": 0.002}
"""Allowed on top of the noise, in radians or metres: no two impacts are quite alike."""
DIVERGED = 10.0


class Replay:
    """A point gives values of the setup by name, `rise` (see `Rhythm`), and one of `leads`.

    A lead is the half cycles that the model has walked before the log begins. A gait may take
    many to settle, and may settle into a limp on either side, so odd ones give its mirror image.
    """

    def __init__(self, setup: Setup, motion: Motion, rhythm: Rhythm, seconds: float) -> None:
        """Covers at most `seconds` of the stepping."""
        self.setup, self.rhythm = setup.changed({"run_time": MAX_SECONDS}), rhythm
        from_standing = motion.feet[0].max() < -foot_limit(setup.config) / 2
        start = max(motion.t[0], rhythm.first - rhythm.period / 2)
        self.leads = range(1 if from_standing else 2 * math.ceil(LEAD_IN / rhythm.period) + 1)
        self._cycles = math.ceil((rhythm.rise - start) / rhythm.period - 0.25)
        end = min(rhythm.last + rhythm.period / 2, start + seconds)
        self.logged = motion[(motion.t >= start) & (motion.t <= end)]
        self._seconds = (
            end - rhythm.rise + (self._cycles + self.leads[-1] / 2 + 0.1) * rhythm.period
        )
        self._channels = _channels(self.logged)
        self._scales = np.empty(self._channels.shape[1])
        for name, columns in CHANNELS.items():
            noise = noise_of(self._channels[:, columns])
            self._scales[columns] = np.hypot(noise, MODEL_ERROR[name])
        # A change of `rise` or `lead` only shifts a run in time.
        self._simulate = lru_cache(2)(self._run)

    def modelled(self, point: Mapping[str, float]) -> Motion | None:
        """At the log's times; None if the model diverged."""
        setup = self.setup.changed({name: point[name] for name in (*DRIVES, *FLOOR)})
        if (motion := self._simulate(setup)) is None:
            return None
        config = setup.config
        # The feet pass each other once the lift has moved them half their travel.
        force = config.lift_drive_amp * CENTIMETRE
        delay = math.sqrt(2 * foot_limit(config) * config.foot_mass / force)
        origin = point["rise"] - delay - (self._cycles + point["lead"] / 2) * config.drive_period
        motion = motion.at((self.logged.t - origin).clip(0, motion.t[-1]))
        return motion.mirrored() if point["lead"] % 2 else motion

    def residuals(self, point: Mapping[str, float]) -> Floats:
        """A row a frame and a column a channel, in units of the expected error."""
        modelled = self.modelled(point)
        errors = _channels(modelled) - self._channels if modelled else DIVERGED + self._channels
        return errors / self._scales

    @property
    def latest_lead(self) -> dict[str, float]:
        return {"lead": self.leads[-1]}

    def _run(self, setup: Setup) -> Motion | None:
        try:
            return simulate(setup, self._seconds).motion
        except Unstable:
            return None


def _channels(motion: Motion) -> Floats:
    """What does not depend on where the robot is, or on the height of the floor."""
    bends, height = (motion.head[:, 0], motion.tail[:, 0]), motion.position[:, 2]
    return np.column_stack(
        [motion.legs, motion.feet, *bends, motion.attitude[:, 1:], height - height.mean()]
    )
