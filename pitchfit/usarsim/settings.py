"""The `usarsim` section of params.yaml."""

from pathlib import Path

from pydantic import Field

from pitchfit.documents import Record
from pitchfit.usarsim.ini import UNITS_PER_METRE, BallSection, read_section
from pitchfit.usarsim.stand_in_ball import HiddenPhysics, StandInSettings
from pitchfit.usarsim.timers import TimerSettings


class UsarsimSettings(Record):
    ini: Path | None = None
    """The server's USARBot.ini; without it, the manual's defaults."""
    units_per_metre: float = Field(UNITS_PER_METRE, gt=0)
    z_down: bool = True
    stand_in: HiddenPhysics = HiddenPhysics()
    """Only recording and the final trial may look at these."""
    kicks: int = Field(15, ge=3, le=1000)
    """In each of the two captures, and in the trial."""
    seed: int = Field(0, ge=0)
    timers: TimerSettings = TimerSettings()

    def server_section(self) -> BallSection:
        return read_section(self.ini) if self.ini else BallSection()

    def stand_in_settings(self) -> StandInSettings:
        return StandInSettings(
            **dict(self.stand_in), units_per_metre=self.units_per_metre, z_down=self.z_down
        )
