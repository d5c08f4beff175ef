"""From robot-soccer simulator logs to a validated agent config.

The public names load on first use, so that an agent pays only for those that it needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pitchfit import moved

if TYPE_CHECKING:
    from pitchfit.agent.config import AgentConfig as AgentConfig
    from pitchfit.ball.config import BallConfig as BallConfig
    from pitchfit.ball.prediction import Ball as Ball
    from pitchfit.ball.tracker import BallTracker as BallTracker
    from pitchfit.errors import PitchfitError as PitchfitError
    from pitchfit.gait.identification.identify import identify_gait as identify_gait
    from pitchfit.gait.walker import Walker as Walker
    from pitchfit.logs.batch import read_logs as read_logs
    from pitchfit.logs.formats.recognition import read_log as read_log
    from pitchfit.logs.store import load_tables as load_tables
    from pitchfit.robot.identification.identify import identify_robot as identify_robot

__version__ = "0.1.0"

_HOMES = {
    "AgentConfig": "agent.config",
    "Ball": "ball.prediction",
    "BallConfig": "ball.config",
    "BallTracker": "ball.tracker",
    "PitchfitError": "errors",
    "Walker": "gait.walker",
    "identify_gait": "gait.identification.identify",
    "identify_robot": "robot.identification.identify",
    "load_tables": "logs.store",
    "read_log": "logs.formats.recognition",
    "read_logs": "logs.batch",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pitchfit' has no attribute {name!r}")
    return getattr(importlib.import_module(f"pitchfit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


moved.install()
