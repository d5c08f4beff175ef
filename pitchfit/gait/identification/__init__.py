"""The gait of any robot in a log: its steady walks, their steps, and the pendulum behind them."""

from pitchfit.gait.identification.identify import identify_gait
from pitchfit.gait.identification.results import GaitReport, Walk
from pitchfit.gait.identification.settings import GaitSettings

__all__ = ["GaitReport", "GaitSettings", "Walk", "identify_gait"]
