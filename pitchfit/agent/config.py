"""`agent.json`: all that an agent needs, with the validation figures that it passed on."""

from typing import Literal

from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.ball.config import BallConfig
from pitchfit.documents import Document
from pitchfit.gait.config import WalkConfig


class AgentConfig(Document):
    kind: Literal["agent"] = "agent"
    profile: str
    ball: BallConfig | None = None
    walk: WalkConfig | None = None
    play: PlayConfig | None = None
    hexapod: HexapodConfig | None = None
    validation: dict[str, float] = {}
