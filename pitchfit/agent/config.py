"""`agent.json`: all that an agent needs, with the validation figures that it passed on."""

from typing import Literal

from pitchfit.documents import Document
from pitchfit.gait.config import WalkConfig


class AgentConfig(Document):
    kind: Literal["agent"] = "agent"
    profile: str
    walk: WalkConfig | None = None
    validation: dict[str, float] = {}
