"""The `usarsim` section of params.yaml."""

from pydantic import Field

from pitchfit.documents import Record
from pitchfit.usarsim.stand_in_ball import StandInSettings
from pitchfit.usarsim.timers import TimerSettings


class UsarsimSettings(Record):
    stand_in: StandInSettings = StandInSettings()
    """Only recording and the final trial may look at these."""
    kicks: int = Field(12, ge=3, le=1000)
    """In each of the two captures, and in the trial."""
    seed: int = Field(0, ge=0)
    timers: TimerSettings = TimerSettings()
