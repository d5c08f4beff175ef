"""The `hexapod` section of params.yaml."""

from pydantic import Field

from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.documents import Record
from pitchfit.hexapod.setup import TIMESTEP, Floor, Geometry, Setup
from pitchfit.hexapod.simulation import MAX_SECONDS
from pitchfit.hexapod.sweep import Sweep
from pitchfit.hexapod.tuning import Task
from pitchfit.tuning.search import Search


class HiddenDrives(Record):
    drive_period: float = Field(1.3, gt=0)
    drive_threshold: float = Field(0.4, gt=0)
    swing_drive_amp: float = Field(2600, gt=0)
    lift_drive_amp: float = Field(5000, gt=0)


class Logs(Record):
    """Two simulated runs on different floors: one to identify, and one held out."""

    hidden: HiddenDrives = HiddenDrives()
    floor: Floor = Floor(friction=0.8, contact_time=0.015)
    held_out_floor: Floor = Floor(friction=0.6, contact_time=0.009)
    seconds: float = Field(6.0, ge=1, le=MAX_SECONDS)
    rate: float = Field(250.0, ge=1, le=1 / TIMESTEP)
    noise_metres: float = Field(0.001, ge=0)
    noise_radians: float = Field(0.005, ge=0)


class HexapodSettings(Record):
    config: HexapodConfig = HexapodConfig()
    geometry: Geometry = Geometry()
    floor: Floor = Floor()
    logs: Logs = Logs()
    task: Task = Task()
    search: Search = Search(generations=20, population=10, seeds=4, sigma=0.15, confirm_seeds=30)
    validation_floors: int = Field(6, ge=1, le=10_000)
    sweep: Sweep = Sweep()

    @property
    def setup(self) -> Setup:
        return Setup(config=self.config, geometry=self.geometry, floor=self.floor)
