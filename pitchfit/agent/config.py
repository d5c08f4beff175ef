"""`agent.json`: all that an agent needs, with the validation figures that it passed on."""

import importlib
from pathlib import Path
from typing import Literal, Self

from pitchfit.agent.hexapod import HexapodConfig
from pitchfit.agent.soccer.config import PlayConfig
from pitchfit.ball.config import BallConfig
from pitchfit.documents import Document
from pitchfit.gait.config import WalkConfig


class AgentConfig(Document):
    """An exported config: `ball`, `walk` and `play`, each None where the profile has none.

    Example:
        config = AgentConfig.load("models/rcsssmj-t1/agent.json")
        config.walk.limits.forward  # m/s
    """

    kind: Literal["agent"] = "agent"
    profile: str
    ball: BallConfig | None = None
    walk: WalkConfig | None = None
    play: PlayConfig | None = None
    hexapod: HexapodConfig | None = None
    validation: dict[str, float] = {}

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Open a file, or a registered version: `models:/PROFILE@ALIAS` or `models:/PROFILE/N`."""
        if str(path).startswith("models:/"):
            # By name, so that an agent with a plain file needs none of the workflow.
            path = importlib.import_module("pitchfit.workflow.registry").fetch(str(path))
        return super().load(path)
